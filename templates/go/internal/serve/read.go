package serve

import (
	"context"

	"providergen.invalid/terraform/internal/value"
	"providergen.invalid/terraform/internal/wire"
)

// read returns the refreshed state, and brings the memory up to date.
func (c calls) read(ctx context.Context, prior any, known *memory) (any, error) {
	if missing := unidentified(c.Resource, prior); len(missing) > 0 {
		return nil, errUnidentified(missing)
	}
	now, err := c.fetch(ctx, prior)
	if err != nil {
		return nil, err
	}
	state := wire.Refresh(c.Root(), prior, now.decoded)
	if known.Imported && known.Reads == 0 {
		state = wire.Adopt(c.Root(), now.decoded)
	}
	if known.Imported {
		known.Reads = min(known.Reads+1, 3)
	}
	for _, path := range known.Unremoved {
		keys := value.Steps(path)
		kept := wire.Adopt(c.Attribute(path), value.At(now.decoded, keys...))
		if !value.IsZero(kept) && value.At(state, keys[:len(keys)-1]...) != nil {
			state = value.With(state, keys, kept)
		}
	}
	state = identified(c.Resource, state, prior)
	// Other configurations may refer to an id that an earlier provider made in its own way.
	if id := value.At(prior, "id"); hasOwnID(c.Resource) && id != nil && importID(c.Resource, prior) == importID(c.Resource, state) {
		state = value.With(state, []string{"id"}, id)
	}
	return state, nil
}
