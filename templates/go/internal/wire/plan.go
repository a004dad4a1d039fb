package wire

import (
	"maps"
	"slices"

	"providergen.invalid/terraform/internal/api"
	"providergen.invalid/terraform/internal/value"
)

// Fixed is a change to an attribute that no update sends.
type Fixed struct {
	Path     []string
	OnChange api.OnChange
}

// FixedChanges compares a configuration with the prior state. A path ends at the first collection.
// After an import, a value that the state lacks is adopted, since the API may not show it.
func FixedChanges(a api.Attribute, config, prior any, imported bool) []Fixed {
	var found []Fixed
	for _, m := range a.Members {
		wanted, before := value.At(config, m.Name), value.At(prior, m.Name)
		if config == value.Unknown {
			wanted = config
		}
		if m.Flag == api.Computed || isSentWriteOnly(a, m, config, prior) {
			continue
		}
		var inner []Fixed
		switch {
		case m.OnChange != api.Send:
			if isAltered(m, wanted, before, imported) {
				inner = []Fixed{{nil, m.OnChange}}
			}
		case wanted == nil && m.Flag == api.OptionalComputed:
		case m.Type == api.Object:
			inner = FixedChanges(m, wanted, before, imported)
		case len(m.Members) > 0:
			for _, both := range lasting(m, wanted, before) {
				for _, change := range FixedChanges(m.Element(), both[0], both[1], imported) {
					inner = append(inner, Fixed{nil, change.OnChange})
				}
			}
		}
		for _, change := range inner {
			found = append(found, Fixed{append([]string{m.Name}, change.Path...), change.OnChange})
		}
	}
	return found
}

// isSentWriteOnly reports whether m is moving to its write-only sibling, which is no change.
func isSentWriteOnly(holder, m api.Attribute, config, prior any) bool {
	return slices.ContainsFunc(holder.Members, func(w api.Attribute) bool {
		version := w.Name + "_version"
		isMoving := w.WriteOnlyFor != "" && value.At(config, version) != nil && value.At(prior, w.WriteOnlyFor) != nil
		return isMoving && (m.Name == w.WriteOnlyFor || m.Name == version)
	})
}

// lasting pairs the elements that are in a collection both before and after.
func lasting(a api.Attribute, config, prior any) (pairs [][2]any) {
	for key, wanted := range value.Members(config) {
		if before := value.At(prior, key); before != nil {
			pairs = append(pairs, [2]any{wanted, before})
		}
	}
	for i, j := range Pair(a, value.Elements(config), value.Elements(prior)) {
		if j >= 0 {
			pairs = append(pairs, [2]any{value.Elements(config)[i], value.Elements(prior)[j]})
		}
	}
	return pairs
}

// isAltered is lenient, as a replacement is costly: another spelling of a value is no change.
func isAltered(a api.Attribute, config, prior any, imported bool) bool {
	if config == nil && a.Default != "" && prior != nil {
		config = defaultOf(a)
	}
	switch {
	case a.Flag == api.Computed || config == nil && a.Flag == api.OptionalComputed:
		return false
	case prior == nil && imported:
		return false
	case config == value.Unknown:
		return true
	case a.Type == api.Object:
		return slices.ContainsFunc(a.Members, func(m api.Attribute) bool {
			if config == nil && m.Flag == api.OptionalComputed {
				return m.Default != "" && isAltered(m, nil, value.At(prior, m.Name), imported)
			}
			return isAltered(m, value.At(config, m.Name), value.At(prior, m.Name), imported)
		})
	case config == nil || prior == nil:
		return !value.IsBlank(config) || !value.IsBlank(prior)
	case a.Type == api.Map:
		keys := maps.Clone(value.Members(config))
		maps.Copy(keys, value.Members(prior))
		for key := range keys {
			isUnread := imported && slices.Contains(a.UnreadKeys, key)
			if isAltered(a.Element(), value.At(config, key), value.At(prior, key), isUnread) {
				return true
			}
		}
		return false
	case a.Type == api.List || a.Type == api.Set:
		wanted, before := value.Elements(config), value.Elements(prior)
		if a.Type == api.Set || a.Unordered {
			before = inOrderOf(a, wanted, before)
		}
		return !slices.EqualFunc(wanted, before, func(x, y any) bool { return !isAltered(a.Element(), x, y, imported) })
	case a.Type == api.JSON && !imported:
		return Differs(a, config, prior)
	}
	return !isEcho(a, config, prior)
}

// Disown returns an imported state without the optional values that the configuration does not
// set. The user never asked for those, so their absence is not a request to remove them.
func Disown(a api.Attribute, config, prior any) any {
	if config == value.Unknown || prior == nil {
		return prior
	}
	if config == nil {
		if a.Flag == api.Optional {
			return nil
		}
		return prior
	}
	if a.Type == api.JSON {
		onServer := Encode(a, prior, api.Whole)
		if owned := withKeysOf(Encode(a, config, api.Whole), onServer); !value.Equal(owned, onServer) {
			return value.JSON(owned)
		}
	}
	switch prior := prior.(type) {
	case value.Object:
		kept := maps.Clone(prior)
		for name := range prior {
			if m, ok := a.Member(name); ok && a.Type == api.Object {
				kept[name] = Disown(m, value.At(config, name), prior[name])
			} else if a.Type == api.Map && value.At(config, name) != nil {
				kept[name] = Disown(a.Element(), value.At(config, name), prior[name])
			} else if a.Type == api.Map {
				delete(kept, name)
			}
		}
		return kept
	case []any:
		kept, wanted := slices.Clone(prior), value.Elements(config)
		paired := []any{}
		for i, j := range Pair(a, wanted, prior) {
			if j >= 0 {
				kept[j] = Disown(a.Element(), wanted[i], prior[j])
				paired = append(paired, kept[j])
			}
		}
		if a.ServerAdds {
			return paired
		}
		return kept
	}
	return prior
}

// Unremoved returns the dotted paths of the values that a plan removed and the server still holds.
func Unremoved(a api.Attribute, planned, prior, got any) []string {
	var paths []string
	for _, m := range a.Members {
		wanted, before, onServer := value.At(planned, m.Name), value.At(prior, m.Name), value.At(got, m.Name)
		switch {
		case m.Flag == api.Computed || m.OnChange != api.Send || m.Sensitive || onServer == nil || value.IsZero(before):
		case wanted == nil && (m.Flag == api.Optional || m.Clear != nil):
			if isKept(m, before, onServer) {
				paths = append(paths, m.Name)
			}
		case m.Type == api.Object && value.IsSet(wanted):
			for _, path := range Unremoved(m, wanted, before, onServer) {
				paths = append(paths, join(m.Name, path))
			}
		case (m.Type == api.List || m.Type == api.Set) && len(m.Members) > 0 && value.IsSet(wanted):
			// The server shows every old value of a list from whose elements one was removed.
			if Differs(readBack(m), wanted, before) && !Differs(m, wanted, Refresh(m, wanted, onServer)) &&
				!Differs(m, before, Refresh(m, before, onServer)) {
				paths = append(paths, m.Name)
			}
		}
	}
	return paths
}

// readBack describes only the members that reads show.
func readBack(a api.Attribute) api.Attribute {
	var shown []api.Attribute
	for _, m := range a.Members {
		if m.Carried(api.Read) {
			shown = append(shown, readBack(m))
		}
	}
	a.Members = shown
	return a
}

// isKept reports whether the server still has a value, or any key of a map, that was removed.
func isKept(a api.Attribute, before, onServer any) bool {
	refreshed := Refresh(a, before, onServer)
	if a.Type == api.Map {
		return keepsRemoved(before, nil, refreshed)
	}
	isShown := !Differs(a, before, refreshed) || includes(Encode(a, onServer, api.Whole), Encode(a, before, api.Whole))
	return isShown && Adopt(a, onServer) != nil
}

// IsSame reports whether a configuration says what the state holds, if perhaps in another spelling or order.
func IsSame(root api.Attribute, config, prior any) bool {
	return !slices.ContainsFunc(root.Members, func(m api.Attribute) bool {
		wanted, before := value.At(config, m.Name), value.At(prior, m.Name)
		// Terraform lets a plan keep another spelling of a value, but not null for a value or the reverse.
		comesOrGoes := (wanted == nil) != (before == nil)
		if !value.IsKnown(wanted) ||
			m.Flag != api.Computed && comesOrGoes && (m.Flag != api.OptionalComputed || wanted != nil) {
			return true
		}
		return isAltered(m, wanted, before, false)
	})
}
