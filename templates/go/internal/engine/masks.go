package engine

import (
	"slices"
	"strings"

	"providergen.invalid/terraform/internal/api"
	"providergen.invalid/terraform/internal/value"
	"providergen.invalid/terraform/internal/wire"
)

// noteMasks remembers what a read shows in place of each secret that the answer to a write had.
func (c caller) noteMasks(reply any, now remoteObject) remoteObject {
	var note func(holder api.Attribute, at []string)
	note = func(holder api.Attribute, at []string) {
		for _, a := range holder.Members {
			path := append(slices.Clip(at), a.Name)
			given, shown := value.At(reply, path...), value.At(now.decoded, path...)
			isSecret := a.Sensitive && a.Type == api.String && !value.IsBlank(given) && !wire.HoldsMask(a, given)
			if a.Type == api.Object {
				note(a, path)
			} else if isSecret && !value.IsBlank(shown) && given != shown {
				c.result.Memory.Masks = with(c.result.Memory.Masks, strings.Join(path, "."), wire.Digest(shown))
			}
		}
	}
	note(c.Root(), nil)
	return c.withKnownMasks(now)
}

// withKnownMasks gives each remembered mask the form that everything else takes for one.
func (c caller) withKnownMasks(now remoteObject) remoteObject {
	for path, digest := range c.result.Memory.Masks {
		if wire.Digest(value.AtPath(now.decoded, path)) != digest {
			continue
		}
		var keys []string
		a := c.Root()
		for _, name := range value.Steps(path) {
			a, _ = a.Member(name)
			keys = append(keys, a.Key(api.Read)...)
		}
		now.wire = value.With(now.wire, keys, wire.Mask)
		now.decoded = value.With(now.decoded, value.Steps(path), wire.Mask)
	}
	return now
}
