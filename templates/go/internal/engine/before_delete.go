package engine

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"providergen.invalid/terraform/internal/api"
	"providergen.invalid/terraform/internal/client"
	"providergen.invalid/terraform/internal/value"
	"providergen.invalid/terraform/internal/wire"
)

// askToDelete makes the delete, with whatever the API needs first.
func (c caller) askToDelete(ctx context.Context, state any) (*client.Response, error) {
	first := c.BeforeDelete
	if first == nil || len(first.After) > 0 {
		resp, err := c.notWaitingFor(first).repeatDelete(ctx, state, func(refusal *client.Error) bool {
			return c.isInUse(refusal) && (first == nil || !refusal.IsAmong(first.After))
		})
		refusal := client.AsError(err)
		if first == nil || !refusal.IsAmong(first.After) && !refusal.IsAmong(c.Wire.Retry) {
			return resp, err
		}
		if !refusal.IsAmong(first.After) {
			return c.repeatDelete(ctx, state, c.isInUse)
		}
	}
	if len(first.Sets) > 0 {
		return c.switchAndDelete(ctx, state)
	}
	resp, firstErr := c.do(ctx, api.Update, first, state)
	if firstErr == nil {
		_, firstErr = c.await(ctx, "update", resp, state)
	}
	// The call may be refused because it is not needed, and may take a while to have its effect.
	resp, err := c.repeatDelete(ctx, state, func(refusal *client.Error) bool {
		return firstErr == nil && isRefusal(refusal) || c.isInUse(refusal)
	})
	switch {
	case err != nil && firstErr != nil:
		return nil, fmt.Errorf("%w\n\nThe call that comes before the delete had failed: %s", err, firstErr)
	case err != nil:
		return nil, fmt.Errorf("%w\n\n%s was called first, and that has not been undone", err, first)
	}
	return resp, nil
}

func (c caller) isInUse(refusal *client.Error) bool {
	return refusal.IsAmong(c.Wire.InUse)
}

// notWaitingFor keeps a refusal that asks for the first call, such as "still running", from being taken for "busy".
func (c caller) notWaitingFor(first *api.Operation) caller {
	if first == nil {
		return c
	}
	settings := c.Wire
	settings.Retry = slices.Clone(settings.Retry)
	for _, asking := range first.After {
		if len(asking.Words) == 0 {
			settings.Retry = nil
		}
		for i := range settings.Retry {
			settings.Retry[i].Unless = slices.Concat(settings.Retry[i].Unless, asking.Words)
		}
	}
	c.client = c.client.For(settings)
	return c
}

// repeatDelete makes the call again while it gets a refusal that may pass, for as long as reads may lag.
func (c caller) repeatDelete(
	ctx context.Context, state any, mayPass func(*client.Error) bool,
) (resp *client.Response, err error) {
	stopped := c.client.Poll(ctx, func() client.Again {
		var r *client.Request
		if err = c.takeTurn(ctx, c.Delete, state, ""); err == nil {
			r, err = c.deleteRequest(ctx, state)
		}
		if err != nil {
			return client.Again{}
		}
		if resp, err = c.client.Do(ctx, r); err == nil || !mayPass(client.AsError(err)) {
			return client.Again{}
		}
		// What holds the object may be a child that is waiting to be deleted.
		c.turn.end()
		return client.Again{Within: c.lag()}
	})
	if stopped != nil {
		return nil, fmt.Errorf("%w: %w", err, stopped)
	}
	return resp, err
}

// switchAndDelete gives the object the values that a delete needs, and takes them back if it stays after all.
func (c caller) switchAndDelete(ctx context.Context, state any) (*client.Response, error) {
	before, err := c.fetch(ctx, state)
	if before.decoded == nil {
		return nil, err
	}
	if c.showsValues(before, c.BeforeDelete.Sets) {
		return c.repeatDelete(ctx, state, c.isInUse)
	}
	wanted, old := c.typed(c.BeforeDelete.Sets), value.Object{}
	u := &updating{caller: c, applied: c.withIdentityOf(state, wire.Refresh(c.Root(), state, before.decoded))}
	for name := range wanted {
		old[name] = value.At(before.decoded, name)
		u.applied = value.With(u.applied, []string{name}, old[name])
	}
	var resp *client.Response
	if err = u.setOnly(ctx, wanted); err == nil {
		resp, err = c.repeatDelete(ctx, u.applied, c.isInUse)
	}
	if err == nil || client.AsError(err).MayHaveHappened {
		return resp, err
	}
	ctx, cancel := u.afterCancel(ctx)
	defer cancel()
	if undoErr := u.setOnly(ctx, old); undoErr != nil || c.showsValues(u.last, c.BeforeDelete.Sets) {
		c.result.State = wire.Refresh(c.Root(), state, u.applied)
		names := strings.Join(value.Keys(wanted), " and ")
		return nil, fmt.Errorf("%w\n\n%s was changed for the delete, and could not be changed back", err, names)
	}
	return nil, err
}

// setOnly updates some top-level attributes, and leaves the rest as the object has them.
func (u *updating) setOnly(ctx context.Context, values value.Object) error {
	planned := u.applied
	for _, a := range u.Attributes {
		if v, isGiven := values[a.Name]; isGiven {
			planned = value.With(planned, []string{a.Name}, v)
		} else if a.Flag == api.Computed && !slices.Contains(u.Identity, a.Name) {
			planned = value.With(planned, []string{a.Name}, value.Unknown)
		}
	}
	return u.run(ctx, planned)
}
