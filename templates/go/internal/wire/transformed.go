package wire

import (
	"providergen.invalid/terraform/internal/api"
	"providergen.invalid/terraform/internal/value"
)

// isTransformed reports whether theirs lacks only values that the server is known to show in another form.
func (d Difference) isTransformed() bool {
	if d.Ours == nil || d.Theirs == nil {
		return false
	}
	return d.Attribute.Transformed || includes(d.encoded(d.Theirs), d.encoded(withoutTransformed(d.Attribute, d.Ours)))
}

func withoutTransformed(a api.Attribute, v any) any {
	switch {
	case len(a.Members) == 0 || !value.IsSet(v):
		return v
	case a.Type == api.Object:
		kept := value.Object{}
		for _, m := range a.Members {
			if !m.Transformed {
				kept[m.Name] = withoutTransformed(m, value.At(v, m.Name))
			}
		}
		return kept
	case a.Type == api.Map:
		kept := value.Object{}
		for key, element := range value.Members(v) {
			kept[key] = withoutTransformed(a.Element(), element)
		}
		return kept
	}
	kept := []any{}
	for _, element := range value.Elements(v) {
		kept = append(kept, withoutTransformed(a.Element(), element))
	}
	return kept
}
