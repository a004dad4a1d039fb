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
	prior, now, err := c.resolve(ctx, prior)
	if c.result.State = prior; err != nil || c.Read == nil {
		return err
	}
	isImport := known.Imported && known.Reads == 0
	c.anySpelling = isImport
	if now.decoded == nil {
		if now, err = c.fetch(ctx, prior); err != nil {
			return err
		}
	}
	refreshed := wire.Refresh(c.Root(), prior, now.decoded)
	if !known.HasMasks && !known.Imported {
		c.takeMasksForRewrites(prior, refreshed)
	}
	state := known.Rewrites.Undo(c.Root(), prior, refreshed)
	if isImport {
		state = c.withGiven(c.adopt(prior, now), prior)
	} else {
		state = c.withStableID(state, prior)
	}
	if known.Imported {
		known.Reads = min(known.Reads+1, 3)
	}
	for _, path := range known.ShownSecrets {
		// Where even the mask has gone, so has the secret.
		if keys := value.Steps(path); value.IsBlank(value.At(now.decoded, keys...)) && value.At(state, keys...) != nil {
			state = value.With(state, keys, nil)
		}
	}
	for _, path := range known.Unremoved {
		keys := value.Steps(path)
		kept := wire.Adopt(c.Attribute(path), value.At(now.decoded, keys...))
		if !value.IsZero(kept) && value.At(state, keys[:len(keys)-1]...) != nil {
			state = value.With(state, keys, kept)
		}
	}
	for _, a := range c.Attributes {
		if wire.Differs(a, value.At(state, a.Name), value.At(prior, a.Name)) &&
			!slices.Contains(known.Drifted, a.Name) {
			known.Drifted = append(known.Drifted, a.Name)
		}
	}
	state = withID(c.Description, state, prior)
	// Other configurations may refer to an id that an earlier provider made in its own way.
	id := value.At(prior, "id")
	if hasOwnID(c.Description) && id != nil && importID(c.Description, prior) == importID(c.Description, state) {
		state = value.With(state, []string{"id"}, id)
	}
	c.result.State = state
	return nil
}

// withStableID keeps the id that the read was made with. Another in its answer may be another object's.
func (c caller) withStableID(state, prior any) any {
	for _, path := range c.Identity {
		if a, keys := c.Attribute(path), value.Steps(path); a.Flag == api.Computed && a.Stable {
			state = value.With(state, keys, value.At(prior, keys...))
		}
	}
	return state
}

// adopt is the state after an import. A name that the server spells otherwise stays as it was typed, since a
// configuration that has it so would replace the object.
func (c caller) adopt(identity any, now remoteObject) any {
	state := wire.Adopt(c.Root(), now.decoded)
	typed := state
	if c.Read.ReturnsList {
		c.result.Memory.noteSpellings(c.Description, identity, c.identityOf(now.wire, identity))
		typed = c.withIdentityOf(identity, state)
	} else {
		c.result.Memory.noteSpellings(c.Description, identity, state)
		for path := range c.result.Memory.Spellings {
			if keys := value.Steps(path); c.Attribute(path).Flag != api.Computed {
				typed = value.With(typed, keys, value.At(identity, keys...))
			}
		}
	}
	for _, d := range wire.Differences(c.Root(), typed, state) {
		c.result.Memory.Rewrites = c.result.Memory.Rewrites.With(d)
	}
	return typed
}

// takeMasksForRewrites completes the memory of a write that did not note masks.
func (c caller) takeMasksForRewrites(prior, refreshed any) {
	for _, d := range wire.Differences(c.Root(), prior, refreshed) {
		isFreeForm := d.IsKey || d.Attribute.Type == api.JSON ||
			d.Attribute.Type == api.List || d.Attribute.Type == api.Set
		if isFreeForm && d.Theirs != nil && d.IsMask() {
			c.result.Memory.Rewrites = c.result.Memory.Rewrites.With(d)
		}
	}
}
