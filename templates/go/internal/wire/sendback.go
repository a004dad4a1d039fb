package wire

import (
	"maps"
	"slices"
	"strings"

	"providergen.invalid/terraform/internal/api"
	"providergen.invalid/terraform/internal/value"
)

// sendBack completes the body of an update that replaces the whole object, so that it erases
// nothing which the user does not manage.
type sendBack struct {
	op *api.Operation
}

// into returns body, the encoding of c.Planned, with the rest of c.OnServer added. The path is that on the wire.
func (s sendBack) into(body any, a api.Attribute, c Change, path string) any {
	switch {
	case c.OnServer == nil || body == nil:
	// What the server holds of a union may belong to another variant than the planned one.
	case a.Type == api.Object && a.IsUnion && a.Name != "" && Differs(a, c.Planned, c.Prior):
	case a.Type == api.Object:
		return s.intoObject(body, a, c, path)
	case a.Type == api.Map:
		for key, element := range value.Members(s.copyOf(a, c.OnServer, path)) {
			if _, isSent := value.Members(body)[key]; !isSent && value.At(c.Prior, key) == nil {
				body = value.With(body, []string{key}, element)
			}
		}
	case len(a.Members) > 0 && len(value.Elements(body)) == len(value.Elements(c.Planned)):
		planned, prior, onServer := value.Elements(c.Planned), value.Elements(c.Prior), value.Elements(c.OnServer)
		decoded, _ := Decode(a, c.OnServer)
		elements, before := slices.Clone(value.Elements(body)), Pair(a, planned, prior)
		for i, j := range Pair(a, planned, value.Elements(decoded)) {
			// An edited element may be a new one in its place, which must not inherit from it.
			if before[i] >= 0 && j >= 0 && j < len(onServer) && !Differs(a.Element(), planned[i], prior[before[i]]) {
				unchanged := Change{Planned: planned[i], Prior: planned[i], OnServer: onServer[j]}
				elements[i] = s.into(elements[i], a.Element(), unchanged, path)
			}
		}
		return elements
	}
	return body
}

func (s sendBack) intoObject(body any, a api.Attribute, c Change, path string) any {
	unmanaged := s.copyOf(a, c.OnServer, path)
	for _, m := range a.Members {
		if m.Wire == "" {
			continue
		}
		keys, change := m.Key(api.Update), c.of(m)
		sent := value.At(body, keys...)
		switch {
		case !value.IsSet(change.Planned) && (change.Prior == nil || change.Planned == value.Unknown) ||
			m.Flag == api.Computed:
			// What state remembers of a secret is better than its mask.
			onServer := value.At(unmanaged, keys...)
			if onServer != nil && (sent == nil || len(Hidden(onServer)) == 0) {
				body = value.Without(body, keys)
			}
		case change.Planned == nil:
			unmanaged = value.Without(unmanaged, keys)
		case sent != nil:
			unmanaged = value.Without(unmanaged, keys)
			body = value.With(body, keys, s.into(sent, m, change, join(path, strings.Join(m.Key(api.Read), "."))))
		}
	}
	return overlaid(unmanaged, body)
}

// overlaid merges objects, which only the parents of flattened members are on both sides.
func overlaid(under, over any) any {
	if value.Members(under) == nil || value.Members(over) == nil {
		return over
	}
	merged := maps.Clone(value.Members(under))
	for key, member := range value.Members(over) {
		merged[key] = overlaid(merged[key], member)
	}
	return merged
}

// copyOf returns what the server holds in the form that the update takes, or nil if it cannot go back.
func (s sendBack) copyOf(a api.Attribute, onServer any, path string) any {
	switch {
	case slices.Contains(s.op.ReadOnly, path) || a.Sensitive && value.IsBlank(onServer):
		return nil
	case isMaskOf(a, onServer) && a.Flag == api.Computed:
		return nil
	case isMaskOf(a, onServer):
		return hidden(path)
	}
	element := api.Attribute{Type: api.JSON, Sensitive: a.Sensitive, Flag: a.Flag}
	if len(a.Elements) > 0 {
		element = a.Element()
		// Elements have no name, and so no declaration that says whether they are secret.
		element.Name = ""
	}
	switch onServer := onServer.(type) {
	case []any:
		copied := []any{}
		for _, item := range onServer {
			if item = s.copyOf(element, item, path); item != nil {
				copied = append(copied, item)
			}
		}
		return copied
	case value.Object:
		if a.Type < api.Object {
			return onServer[a.ReadFrom]
		}
		return s.copyOfObject(a, element, onServer, path)
	}
	return onServer
}

func (s sendBack) copyOfObject(a, element api.Attribute, onServer value.Object, path string) value.Object {
	copied, undeclared := value.Object{}, onServer
	for _, m := range a.Members {
		if m.Wire != "" && a.Type == api.Object {
			undeclared = value.Without(undeclared, m.Key(api.Read))
		}
	}
	if a.Type == api.Object {
		// What the spec does not declare is taken for the server's own.
		element.Flag = api.Computed
	}
	for key, member := range undeclared {
		member = s.copyOf(element, member, join(path, key))
		if member != nil && !(a.Type == api.Object && s.op.RefusesUnknown) {
			copied[key] = member
		}
	}
	for _, m := range a.Members {
		if a.Type != api.Object || !m.Carried(api.Read) || s.op.RefusesUnknown && !isSent(a, m, api.Update) {
			continue
		}
		keys := m.Key(api.Read)
		if member := s.copyOf(m, value.At(onServer, keys...), join(path, strings.Join(keys, "."))); member != nil {
			copied = value.With(copied, m.Key(api.Update), member)
		}
	}
	return copied
}
