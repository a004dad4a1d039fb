package wire

import (
	"slices"

	"providergen.invalid/terraform/internal/api"
	"providergen.invalid/terraform/internal/value"
)

// Upgrade fits stored state to the present schema, whatever schema it was written under. It also
// returns the paths of the values that have a place, but cannot take its type.
func Upgrade(root api.Attribute, stored any) (state any, lost []string) {
	u := upgrade{fromBlocks: hasBlocks(root, stored)}
	return u.convert(root, stored, ""), u.lost
}

type upgrade struct {
	// The older SDK, which holds an object in a list of one, also stores zero values for null.
	fromBlocks bool
	lost       []string
}

func hasBlocks(a api.Attribute, stored any) bool {
	return slices.ContainsFunc(a.Members, func(m api.Attribute) bool {
		return m.Type == api.Object && value.Elements(formerValue(a, m, stored)) != nil
	})
}

func (u *upgrade) convert(a api.Attribute, v any, path string) any {
	if text, ok := v.(string); ok && a.Type >= api.Object {
		parsed, err := value.Parse([]byte(text))
		if err == nil && a.Type == api.JSON {
			return text
		}
		if value.Members(parsed) != nil || value.Elements(parsed) != nil {
			v = parsed
		}
	}
	if list := value.Elements(v); len(list) == 1 && a.Type != api.List && a.Type != api.Set && a.Type != api.JSON {
		v = list[0]
	}
	_, isObject := v.(value.Object)
	switch {
	case v == nil || v == "" && a.Type != api.String:
		return nil
	case a.Type == api.JSON:
		return value.JSON(v)
	case a.Type == api.Object && isObject:
		return u.members(a, v, path)
	case a.Type == api.Map && isObject:
		converted := value.Object{}
		for key, element := range value.Members(v) {
			converted[key] = u.convert(a.Element(), element, path)
		}
		return converted
	case a.Type == api.List || a.Type == api.Set:
		return u.elements(a, v, path)
	case a.Type < api.Object:
		if isObject && a.ReadFrom != "" {
			v = value.At(v, a.ReadFrom)
		}
		if converted := Scalar(a.Type, v); converted != nil {
			return converted
		}
	}
	if !value.IsBlank(v) {
		u.lost = append(u.lost, path)
	}
	return nil
}

func (u *upgrade) elements(a api.Attribute, v any, path string) []any {
	list, ok := v.([]any)
	if !ok {
		list = []any{v}
	}
	converted := []any{}
	for _, element := range list {
		element = u.convert(a.Element(), element, path)
		if a.Type == api.List || !slices.ContainsFunc(converted, func(e any) bool { return value.Equal(e, element) }) {
			converted = append(converted, element)
		}
	}
	return converted
}

func (u *upgrade) members(a api.Attribute, stored any, path string) value.Object {
	converted := value.Object{}
	for _, m := range a.Members {
		member := u.convert(m, formerValue(a, m, stored), join(path, m.Name))
		if m.WriteOnlyFor != "" || u.fromBlocks && m.Flag == api.Optional && isUnset(m, member, path == "") {
			member = nil
		}
		converted[m.Name] = member
	}
	return converted
}

// isUnset reports whether the older SDK would store v for an attribute that is not configured.
// It does store null for a number or a boolean at the top.
func isUnset(a api.Attribute, v any, top bool) bool {
	if a.Type == api.Object {
		return !slices.ContainsFunc(a.Members, func(m api.Attribute) bool {
			return m.Flag != api.Computed && !value.IsZero(value.At(v, m.Name))
		})
	}
	return value.IsBlank(v) || !top && a.Type != api.Map && value.IsZero(v)
}

// formerValue finds an attribute by its name, its former names, or a spelling of the API's name.
func formerValue(holder, m api.Attribute, stored any) any {
	object := value.Members(stored)
	if v, ok := object[m.Name]; ok {
		return v
	}
	for _, former := range slices.Concat(m.FormerNames, []string{m.Name, m.Wire}) {
		for name, v := range object {
			if _, taken := holder.Member(name); !taken && value.Fold(name) == value.Fold(former) {
				return v
			}
		}
	}
	return nil
}
