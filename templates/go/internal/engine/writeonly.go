package engine

import (
	"providergen.invalid/terraform/internal/api"
	"providergen.invalid/terraform/internal/value"
	"providergen.invalid/terraform/internal/wire"
)

// withWriteOnly returns the change as it is sent, with each write-only value in its sibling's place.
// The value counts as changed only when its version has.
func withWriteOnly(a api.Attribute, c wire.Change, config any) wire.Change {
	for _, m := range a.Members {
		configured := value.At(config, m.Name)
		switch {
		case !value.IsSet(configured):
		case m.WriteOnlyFor != "":
			version, sibling := m.Name+"_version", []string{m.WriteOnlyFor}
			var before any
			if value.Equal(value.At(c.Planned, version), value.At(c.Prior, version)) {
				before = configured
			}
			c.Planned = value.With(c.Planned, sibling, configured)
			if c.Prior != nil {
				c.Prior = value.With(c.Prior, sibling, before)
			}
		case m.Type == api.Object:
			inner := wire.Change{Planned: value.At(c.Planned, m.Name), Prior: value.At(c.Prior, m.Name)}
			inner = withWriteOnly(m, inner, configured)
			c.Planned = value.With(c.Planned, []string{m.Name}, inner.Planned)
			if inner.Prior != nil {
				c.Prior = value.With(c.Prior, []string{m.Name}, inner.Prior)
			}
		}
	}
	return c
}
