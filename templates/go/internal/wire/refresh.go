package wire

import (
	"maps"
	"slices"

	"providergen.invalid/terraform/internal/api"
	"providergen.invalid/terraform/internal/value"
)

// Refresh returns the new state of a value, given its prior state and what the server now holds.
// It keeps the prior form wherever that means the same, so only real drift shows.
func Refresh(a api.Attribute, prior, got any) any {
	switch {
	case prior == value.Unknown:
		return prior
	case prior == nil && a.Flag == api.Optional:
		// What the configuration leaves unset is the server's business.
		return nil
	case prior == nil:
		return Adopt(a, got)
	case isWithheld(a, got) || value.Equal(prior, got):
		return prior
	case got == nil:
		return missing(a, prior)
	}
	switch a.Type {
	case api.Object:
		return refreshMembers(a, prior, got)
	case api.Map:
		return refreshMap(a, value.Members(prior), value.Members(got))
	case api.List, api.Set:
		return refreshElements(a, value.Elements(prior), value.Elements(got))
	}
	if isEcho(a, prior, got) {
		return prior
	}
	return got
}

// Adopt returns the state of a value that has none yet, as after an import.
func Adopt(a api.Attribute, got any) any {
	// Servers leave out defaults. To guess at one that is fixed could cost a replacement.
	if got == nil && a.Carried(api.Read) && a.OnChange == api.Send {
		return defaultOf(a)
	}
	if got == nil || isWithheld(a, got) {
		return nil
	}
	adopted := value.Object{}
	switch a.Type {
	case api.Object:
		isUnset := a.Flag == api.Optional
		for _, m := range a.Members {
			member := Adopt(m, value.At(got, m.Name))
			isEmptyJSON := m.Type == api.JSON && value.IsBlank(Encode(m, member, api.Whole))
			if m.Flag == api.Optional && (value.IsBlank(member) || isEmptyJSON) {
				member = nil
			}
			adopted[m.Name] = member
			isUnset = isUnset && (m.Flag == api.Computed || member == nil)
		}
		// An element's place in its collection counts, even if it has nothing in it.
		if isUnset && a.Name != "" {
			return nil
		}
		return adopted
	case api.Map:
		for key, element := range value.Members(got) {
			if !slices.Contains(a.UnreadKeys, key) && !(a.Sensitive && isMasked(element)) {
				adopted[key] = adoptElement(a, element)
			}
		}
		return adopted
	case api.List, api.Set:
		elements := []any{}
		for _, element := range value.Elements(got) {
			elements = append(elements, adoptElement(a, element))
		}
		return elements
	}
	return got
}

func defaultOf(a api.Attribute) any {
	parsed, _ := value.Parse([]byte(a.Default))
	return parsed
}

func adoptElement(a api.Attribute, got any) any {
	element := a.Element()
	element.Name, element.Sensitive = "", false
	return Adopt(element, got)
}

// missing decides whether the server has lost a value, or only does not mention it.
func missing(a api.Attribute, prior any) any {
	if a.ReturnedOnce || a.MayBeAbsent || a.OnChange == api.Replace || value.IsZero(prior) && a.Flag != api.Computed {
		return prior
	}
	var unchanged bool
	switch a.Type {
	case api.Object:
		unchanged = a.Flag != api.Computed && !Differs(a, prior, refreshMembers(a, prior, nil))
	case api.Map:
		unchanged = value.Equal(prior, refreshMap(a, value.Members(prior), nil))
	case api.JSON:
		unchanged = isEcho(a, prior, nil)
	default:
		unchanged = value.Equal(prior, defaultOf(a))
	}
	if unchanged {
		return prior
	}
	return nil
}

func refreshMembers(a api.Attribute, prior, got any) value.Object {
	state := value.Object{}
	maps.Copy(state, value.Members(prior))
	for _, m := range a.Members {
		if m.Carried(api.Read) {
			state[m.Name] = Refresh(m, state[m.Name], value.At(got, m.Name))
		}
	}
	return state
}

func refreshMap(a api.Attribute, prior, got value.Object) value.Object {
	state := value.Object{}
	for key, element := range got {
		_, ours := prior[key]
		if !ours && !a.ServerAdds && !slices.Contains(a.UnreadKeys, key) && !value.IsBlank(element) {
			state[key] = adoptElement(a, element)
		}
	}
	for key, before := range prior {
		element, isReturned := got[key]
		if slices.Contains(a.UnreadKeys, key) || !isReturned && value.IsBlank(before) {
			state[key] = before
		} else if isReturned {
			state[key] = Refresh(a.Element(), before, element)
		}
	}
	return state
}

func refreshElements(a api.Attribute, prior, got []any) []any {
	partners := Pair(a, prior, got)
	ours, all := []any{}, make([]any, len(got))
	for i, j := range partners {
		if j >= 0 {
			all[j] = Refresh(a.Element(), prior[i], got[j])
			ours = append(ours, all[j])
		}
	}
	if a.ServerAdds {
		return ours
	}
	for j, element := range got {
		if !slices.Contains(partners, j) {
			all[j] = adoptElement(a, element)
			ours = append(ours, all[j])
		}
	}
	if a.Unordered || a.Type == api.Set {
		return ours
	}
	return all
}
