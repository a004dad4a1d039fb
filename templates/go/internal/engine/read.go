package engine

import (
	"context"
	"slices"

	"providergen.invalid/terraform/internal/api"
	"providergen.invalid/terraform/internal/value"
	"providergen.invalid/terraform/internal/wire"
)

// read brings the state and the memory up to date.
func (c caller) read(ctx context.Context, prior any) error {
	known := &c.result.Memory
	if missing := missingIdentity(c.Description, prior); len(missing) > 0 {
		return errUnidentified(missing)
	}
	now, err := c.fetch(ctx, prior)
	if err != nil {
		return err
	}
	state := known.Rewrites.Undo(c.Root(), prior, wire.Refresh(c.Root(), prior, now.decoded))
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
	for _, a := range c.Attributes {
		if isRefused(a) && wire.Differs(a, value.At(state, a.Name), value.At(prior, a.Name)) && !slices.Contains(known.Drifted, a.Name) {
			known.Drifted = append(known.Drifted, a.Name)
		}
	}
	state = withID(c.Description, state, prior)
	// Other configurations may refer to an id that an earlier provider made in its own way.
	if id := value.At(prior, "id"); hasOwnID(c.Description) && id != nil && importID(c.Description, prior) == importID(c.Description, state) {
		state = value.With(state, []string{"id"}, id)
	}
	c.result.State = state
	return nil
}

// isRefused reports whether a change to the attribute, or to one of its members, is an error.
func isRefused(a api.Attribute) bool {
	return a.OnChange == api.Refuse || slices.ContainsFunc(a.Members, isRefused)
}
