package engine

import (
	"slices"

	"providergen.invalid/terraform/internal/value"
	"providergen.invalid/terraform/internal/wire"
)

// KeepsItsName reports whether a replacement may have the name of the object that it replaces, so
// that the two cannot exist at once.
func (r Resource) KeepsItsName(config, prior any) bool {
	planned := wire.Propose(r.Root(), config, nil)
	isGiven := func(path string) bool {
		keys := value.Steps(path)
		return value.IsSet(value.At(planned, keys...)) || value.At(config, keys...) == value.Unknown || value.At(config, keys[0]) == value.Unknown
	}
	stays := func(paths []string) bool {
		return !slices.ContainsFunc(paths, func(path string) bool {
			a, wanted, before := r.Attribute(path), value.At(planned, value.Steps(path)...), value.At(prior, value.Steps(path)...)
			return value.IsSet(wanted) && before != nil && wire.Differs(a, wanted, wire.Refresh(a, wanted, before))
		})
	}
	// The same name under another parent is another object.
	address := slices.Clone(r.Identity)
	if r.Create != nil {
		for _, argument := range r.Create.Arguments {
			if argument.In == "path" && argument.Attribute != "" {
				address = append(address, argument.Attribute)
			}
		}
	}
	if len(r.Identity) == 0 {
		return true
	}
	if isGiven(r.Identity[len(r.Identity)-1]) {
		return stays(address)
	}
	byName := r.Wire.MatchBy
	return r.Wire.CreateOverwrites && len(byName) > 0 && isGiven(byName[0]) && stays(slices.Concat(address, byName[:1]))
}
