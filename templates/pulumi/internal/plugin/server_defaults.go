package plugin

import (
	"slices"

	"providergen.invalid/terraform/internal/value"
	"providergen.invalid/terraform/internal/wire"
)

// managed is the state without what an import found and the server is likely to have chosen. A value that the
// program set before stays, so that its removal is seen.
func (r resource) managed(s stored, config any, oldInputs value.Object) any {
	if !s.Memory.Imported {
		return s.state
	}
	if oldInputs[importedKey] == nil {
		earlier, _ := r.root.config(oldInputs)
		config = either(config, earlier)
	}
	return wire.WithoutServerDefaults(r.Root(), config, s.state)
}

// either returns a configuration with the members that only an earlier one had.
func either(config, earlier any) any {
	switch now := config.(type) {
	case nil:
		return earlier
	case value.Object:
		both := value.Object{}
		for _, key := range slices.Concat(value.Keys(now), value.Keys(earlier)) {
			both[key] = either(now[key], value.At(earlier, key))
		}
		return both
	case []any:
		both, before := slices.Clone(now), value.Elements(earlier)
		for i := range min(len(both), len(before)) {
			both[i] = either(both[i], before[i])
		}
		return both
	}
	return config
}
