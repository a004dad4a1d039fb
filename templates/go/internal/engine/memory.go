package engine

import (
	"slices"

	"providergen.invalid/terraform/internal/api"
	"providergen.invalid/terraform/internal/value"
	"providergen.invalid/terraform/internal/wire"
)

// Memory is what a resource keeps beside its state, as JSON, until its next update.
type Memory struct {
	Imported bool `json:"imported,omitempty"`
	// Reads counts the stored reads since the import, up to 3.
	Reads int `json:"reads,omitempty"`
	// Unremoved holds the paths of values that the API kept when asked to remove them.
	Unremoved []string `json:"unremoved,omitempty"`
	// Rewrites holds what the server made of the last write.
	Rewrites wire.Rewrites `json:"rewrites,omitempty"`
	// Configured holds the attributes that the server fills in, that can be cleared, and that the last write set.
	Configured []string `json:"configured,omitempty"`
	// Drifted holds the attributes that no update carries, and that a read has changed.
	Drifted []string `json:"drifted,omitempty"`
}

// isAdopting reports whether this is the first apply after an import. The import makes one read, and
// the plan another. A provider hears nothing of an apply with no changes but the read before it.
func (m Memory) isAdopting() bool {
	return m.Imported && m.Reads <= 2
}

func (r Resource) configured(config any) (names []string) {
	for _, a := range r.Attributes {
		if a.Flag == api.OptionalComputed && a.Clear != nil && value.At(config, a.Name) != nil {
			names = append(names, a.Name)
		}
	}
	return names
}

// toClear lists the attributes that would keep the server's value, had the user not just removed their own.
func (r Resource) toClear(config, prior any, m Memory) []string {
	return slices.DeleteFunc(slices.Clone(m.Configured), func(name string) bool {
		a, ok := r.Root().Member(name)
		return !ok || a.Flag != api.OptionalComputed || a.Clear == nil || a.Default != "" || value.At(config, name) != nil || value.At(prior, name) == nil
	})
}
