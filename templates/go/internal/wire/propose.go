package wire

import (
	"providergen.invalid/terraform/internal/api"
	"providergen.invalid/terraform/internal/value"
)

// Propose plans a configuration as Terraform's framework does: with its defaults, and with Unknown
// for what the server decides, unless no update changes that. The prior state is nil for a create.
func Propose(a api.Attribute, config, prior any) any {
	switch {
	case config == value.Unknown:
		return config
	case config == nil && a.Default != "" && a.Type == api.JSON:
		return a.Default
	case config == nil && a.Default != "":
		return defaultOf(a)
	case a.Flag == api.Computed || config == nil && a.Flag == api.OptionalComputed:
		if a.Stable && prior != nil {
			return prior
		}
		return value.Unknown
	case config == nil:
		return nil
	}
	planned := value.Object{}
	switch a.Type {
	case api.Object:
		for _, m := range a.Members {
			if planned[m.Name] = nil; m.WriteOnlyFor == "" {
				planned[m.Name] = Propose(m, value.At(config, m.Name), value.At(prior, m.Name))
			}
		}
		return planned
	case api.Map:
		for key, element := range value.Members(config) {
			planned[key] = Propose(givenElement(a), element, nil)
		}
		return planned
	case api.List, api.Set:
		// After an edit, an element of the prior state may be another's.
		elements := []any{}
		for _, element := range value.Elements(config) {
			elements = append(elements, Propose(givenElement(a), element, nil))
		}
		return elements
	}
	return config
}

func givenElement(a api.Attribute) api.Attribute {
	a.Flag = api.Required
	return a.Element()
}
