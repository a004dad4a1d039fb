package wire

import (
	"maps"
	"slices"

	"providergen.invalid/terraform/internal/api"
	"providergen.invalid/terraform/internal/value"
)

// WithoutServerDefaults returns an imported state without the values that the configuration omits and that the
// server is likely to have chosen. Unlike Disown, it keeps the rest, whose absence may be a removal.
func WithoutServerDefaults(a api.Attribute, config, prior any) any {
	switch {
	case config == nil && a.Flag == api.Optional && a.HasServerDefault:
		return nil
	case !value.IsSet(config) || prior == nil:
		return prior
	case a.Type == api.Object:
		kept := maps.Clone(value.Members(prior))
		for _, m := range a.Members {
			if member := kept[m.Name]; member != nil {
				kept[m.Name] = WithoutServerDefaults(m, value.At(config, m.Name), member)
			}
		}
		return kept
	case a.Type == api.Map:
		kept := maps.Clone(value.Members(prior))
		for key, element := range kept {
			if wanted := value.At(config, key); wanted == nil && a.HasServerDefault {
				delete(kept, key)
			} else if len(a.Members) > 0 {
				kept[key] = WithoutServerDefaults(givenElement(a), wanted, element)
			}
		}
		return kept
	case len(a.Members) == 0:
		return prior
	}
	kept, wanted := slices.Clone(value.Elements(prior)), value.Elements(config)
	for i, j := range Pair(a, wanted, kept) {
		if j >= 0 {
			kept[j] = WithoutServerDefaults(givenElement(a), wanted[i], kept[j])
		}
	}
	return kept
}
