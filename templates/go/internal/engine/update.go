package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"providergen.invalid/terraform/internal/api"
	"providergen.invalid/terraform/internal/client"
	"providergen.invalid/terraform/internal/value"
	"providergen.invalid/terraform/internal/wire"
)

// update returns the state to store, also after an error.
func (c caller) update(ctx context.Context, change wire.Change, config any) (state any, err error) {
	root := c.Root()
	sent := withWriteOnly(root, change, config)
	sent.Planned = withIdentity(c.Description, c.withoutUnconfigured(sent.Planned, config), change.Prior)
	responses, address, err := c.change(ctx, sent)
	if err != nil {
		// An update that went through may have moved the resource, or given it a new secret.
		state = c.at(address, change.Prior)
		for _, a := range c.Attributes {
			if a.Sensitive && a.Flag == api.Computed {
				state = value.With(state, []string{a.Name}, value.At(wire.Fill(root, value.Object{a.Name: value.Unknown}, append(responses, state)...), a.Name))
			}
		}
		return withID(c.Description, state, nil), err
	}
	if len(responses) == 0 && c.Read != nil {
		now, err := c.fetch(ctx, change.Prior)
		if err != nil {
			return change.Prior, err
		}
		responses = []any{now.decoded}
	}
	state = withID(c.Description, wire.Fill(root, change.Planned, append(responses, change.Prior)...), address)
	if id := value.At(change.Planned, "id"); value.IsSet(id) {
		state = value.With(state, []string{"id"}, id)
	}
	if c.Read != nil {
		reviewed := state
		for _, name := range c.toClear(config, change.Prior, c.result.Memory) {
			reviewed = value.With(reviewed, []string{name}, nil)
		}
		c.review(wire.Change{Planned: reviewed, Prior: change.Prior}, config, responses[0])
	} else {
		c.result.Memory = Memory{Configured: c.configured(config)}
	}
	return state, nil
}

// withoutUnconfigured takes out of a plan what it only keeps from the state: that is the server's,
// which may have changed it since, or else it is to be cleared.
func (c caller) withoutUnconfigured(planned, config any) any {
	for _, a := range c.Attributes {
		if a.Flag != api.OptionalComputed || a.Default != "" || config == nil || value.At(config, a.Name) != nil {
			continue
		}
		var v any = value.Unknown
		if a.Clear != nil && slices.Contains(c.result.Memory.Configured, a.Name) {
			v = nil
		}
		planned = value.With(planned, []string{a.Name}, v)
	}
	return planned
}

// change runs the update and the hooks that a change needs. It returns what the API then said of
// the resource, latest first, and values that address it.
func (c caller) change(ctx context.Context, change wire.Change) (responses []any, address any, err error) {
	address = change.Prior
	usual := change
	for name := range c.Hooks.Change {
		usual.Prior = value.With(usual.Prior, []string{name}, value.At(change.Planned, name))
	}
	for _, op := range slices.Concat([]*api.Operation{c.Update}, c.Updates) {
		if op != nil && c.needs(op, usual) {
			usual.Prior = c.at(address, usual.Prior)
			later, moved, err := c.apply(ctx, op, usual)
			if responses, address = append(later, responses...), moved; err != nil {
				return responses, address, err
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(c.Hooks.Change)) {
		before, after := value.At(change.Prior, name), value.At(change.Planned, name)
		if !wire.Differs(c.Attribute(name), after, before) {
			continue
		}
		planned := value.Members(wire.Fill(c.Root(), change.Planned, append(slices.Clip(responses), change.Prior)...))
		event := Change{Client: c.client, Old: before, New: planned[name], Planned: planned}
		if c.Read != nil {
			r, err := c.addressed(c.Read, address)
			if err != nil {
				return responses, address, err
			}
			event.Path = r.Path
		}
		if err = c.Hooks.Change[name](ctx, event); err != nil {
			return responses, address, fmt.Errorf("changing %s: %w", name, err)
		}
		if responses, err = c.reread(ctx, address, nil, responses); err != nil {
			return responses, address, err
		}
	}
	return responses, address, nil
}

// at returns values with the identity of address.
func (c caller) at(address, values any) any {
	for _, path := range c.Identity {
		values = value.With(values, value.Steps(path), value.At(address, value.Steps(path)...))
	}
	return values
}

// apply makes one of the update's calls, and waits until reads show the change. Where the API refuses
// or ignores a removal, it asks again in the next way that the attribute lists.
func (c caller) apply(ctx context.Context, op *api.Operation, change wire.Change) (responses []any, address any, err error) {
	var refusal error
	for address = change.Prior; ; change.Attempt++ {
		resp, err := c.sendAsAsked(ctx, op, &change)
		refusal = cmp.Or(refusal, err)
		mayBeTheWay := slices.Contains([]int{400, 409, 422, 500}, client.AsError(err).Status)
		switch {
		case mayBeTheWay && op.Encoding != "json_patch" && wire.HasAnotherWay(c.Root(), change):
			continue
		case mayBeTheWay && responses != nil:
			// The update itself went through, and the review reports what it left.
			return responses, address, nil
		case err != nil:
			return responses, address, refusal
		}
		refusal = nil
		var reply any
		if op == c.Update {
			address = change.Planned
		}
		if resp != nil {
			job, err := c.await(ctx, "update", resp, address)
			if job == nil && resp.Job() == nil && op == c.Update {
				reply = c.reply(ctx, resp.Body)
				responses, address = slices.Insert(responses, 0, reply), c.moved(address, reply)
			}
			if err != nil {
				return responses, address, err
			}
		}
		var ignored []string
		responses, ignored, err = c.waitUntilShown(ctx, op, change, address, resp, reply, responses)
		if errors.Is(err, ErrGone) && !c.isGone(ctx, change.Prior) {
			return responses, change.Prior, fmt.Errorf("the API ignored the change to %s, and the resource is where it was", strings.Join(c.Identity, " or "))
		}
		done := c.at(address, wire.Fill(c.Root(), change.Planned, append(slices.Clip(responses), change.Prior)...))
		for _, name := range ignored {
			done = value.With(done, []string{name}, value.At(change.Prior, name))
		}
		if change.Prior = done; err != nil || op.Encoding == "json_patch" || !wire.HasAnotherWay(c.Root(), change) {
			return responses, address, err
		}
	}
}

// waitUntilShown reads until no attribute that op changes has its old value, or returns those that keep it.
func (c caller) waitUntilShown(ctx context.Context, op *api.Operation, change wire.Change, address any, resp *client.Response, reply any, earlier []any) (responses []any, ignored []string, err error) {
	for attempt := 0; ; attempt++ {
		if responses, err = c.reread(ctx, address, resp, earlier); err != nil || c.Read == nil {
			return responses, nil, err
		}
		ignored = slices.DeleteFunc(c.ignored(change, responses[0]), func(name string) bool { return !c.changes(op, name) })
		// If the update's own answer has a new value, only the read is behind.
		isConfirmed := slices.ContainsFunc(ignored, func(name string) bool {
			return value.At(reply, name) != nil && !slices.Contains(c.ignored(change, reply), name)
		})
		if len(ignored) == 0 || !c.mayLag(attempt, isConfirmed) || c.client.Sleep(ctx, attempt, nil) != nil {
			return responses, ignored, nil
		}
	}
}

// moved takes from a reply any part of the identity that the server derives, such as a slug.
func (c caller) moved(address, reply any) any {
	for _, path := range c.Identity {
		a, v := c.Attribute(path), value.At(reply, value.Steps(path)...)
		if a.Flag == api.Computed && !value.IsBlank(v) && !a.Stable {
			address = value.With(address, value.Steps(path), v)
		}
	}
	return address
}

func (c caller) reread(ctx context.Context, address any, started *client.Response, responses []any) ([]any, error) {
	now, err := c.waitUntilReady(ctx, address, started, false)
	if now.decoded != nil {
		responses = slices.Insert(responses, 0, now.decoded)
	}
	return responses, err
}
