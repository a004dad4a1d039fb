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
		isUnknown := value.At(config, keys...) == value.Unknown || value.At(config, keys[0]) == value.Unknown
		return isUnknown || value.IsSet(value.At(planned, keys...))
	}
	stays := func(paths []string) bool {
		return !slices.ContainsFunc(paths, func(path string) bool {
			a, keys := r.Attribute(path), value.Steps(path)
			wanted, before := value.At(planned, keys...), value.At(prior, keys...)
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
	// The server gives the id, and may still refuse a second object of the same name, or return the first.
	name := "name"
	if len(r.Wire.MatchBy) > 0 {
		name = r.Wire.MatchBy[0]
	}
	return isGiven(name) && stays(append(address, name))
}
