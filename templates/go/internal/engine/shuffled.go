package engine

import (
	"context"
	"slices"

	"providergen.invalid/terraform/internal/api"
	"providergen.invalid/terraform/internal/wire"
)

// mostOrderChecks bounds the reads that look for another order. A short list often keeps its own by chance.
const mostOrderChecks = 24

// IsOnlyShuffled reports whether an imported object differs from its configuration only in the order of
// lists that the server itself keeps in no order. No write has shown that yet, so it reads until it sees
// each of them change. It makes no call if anything else differs.
func (c Connection) IsOnlyShuffled(ctx context.Context, r Resource, config, prior any, memory Memory) bool {
	if !memory.Imported || r.Read == nil || !wire.IsSame(inAnyOrder(r.Root()), config, prior) {
		return false
	}
	doubtful := slices.DeleteFunc(slices.Clone(r.Attributes), func(a api.Attribute) bool {
		return !isReordered(a, config, prior)
	})
	_, err := c.run(r, Result{Memory: memory}, []any{config, prior}, func(c caller) error {
		for reads := 0; reads < mostOrderChecks && len(doubtful) > 0; reads++ {
			now, err := c.get(ctx, prior)
			if err != nil {
				return err
			}
			shown := wire.Refresh(c.Root(), prior, now.decoded)
			doubtful = slices.DeleteFunc(doubtful, func(a api.Attribute) bool { return isReordered(a, shown, prior) })
		}
		return nil
	})
	return err == nil && len(doubtful) == 0
}

// isReordered reports whether two states differ at a top-level attribute, and only in order.
func isReordered(a api.Attribute, one, other any) bool {
	alone := api.Attribute{Type: api.Object, Members: []api.Attribute{a}}
	return !wire.IsSame(alone, one, other) && wire.IsSame(inAnyOrder(alone), one, other)
}

func inAnyOrder(a api.Attribute) api.Attribute {
	a.Unordered, a.Members = true, slices.Clone(a.Members)
	for i, member := range a.Members {
		a.Members[i] = inAnyOrder(member)
	}
	return a
}
