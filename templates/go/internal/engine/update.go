package engine

import (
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

// update returns the state to store, also after an error, and the removals that the API ignored.
func (c caller) update(ctx context.Context, change wire.Change, config any) (state any, unremoved []string, err error) {
	root := c.Root()
	sent := withWriteOnly(root, change, config)
	sent.Planned = withIdentity(c.Description, sent.Planned, change.Prior)
	responses, address, err := c.change(ctx, sent)
	if err != nil {
		// An update that went through may have moved the resource, or given it a new secret.
		state = change.Prior
		for _, path := range c.Identity {
			state = value.With(state, value.Steps(path), value.At(address, value.Steps(path)...))
		}
		for _, a := range c.Attributes {
			if a.Sensitive && a.Flag == api.Computed {
				state = value.With(state, []string{a.Name}, value.At(wire.Fill(root, value.Object{a.Name: value.Unknown}, append(responses, state)...), a.Name))
			}
		}
		return withID(c.Description, state, nil), nil, err
	}
	if len(responses) == 0 && c.Read != nil {
		now, err := c.fetch(ctx, change.Prior)
		if err != nil {
			return change.Prior, nil, err
		}
		responses = []any{now.decoded}
	}
	if c.Read != nil {
		unremoved = wire.Unremoved(root, change.Planned, change.Prior, responses[0])
	}
	state = withID(c.Description, wire.Fill(root, change.Planned, append(responses, change.Prior)...), address)
	if id := value.At(change.Planned, "id"); value.IsSet(id) {
		state = value.With(state, []string{"id"}, id)
	}
	return state, unremoved, nil
}

// change runs the update and the hooks that a change needs. It returns what the API then said of
// the resource, latest first, and values that address it.
func (c caller) change(ctx context.Context, change wire.Change) (responses []any, address any, err error) {
	address = change.Prior
	usual := change
	for name := range c.Hooks.Change {
		usual.Prior = value.With(usual.Prior, []string{name}, value.At(change.Planned, name))
	}
	var resp *client.Response
	if c.Update != nil && (wire.NeedsUpdate(c.Root(), usual) || c.changesParameter(usual)) {
		if resp, err = c.sendUpdate(ctx, usual); err != nil {
			return nil, address, err
		}
		address = change.Planned
		if resp != nil && resp.Job() == nil {
			responses = []any{c.reply(ctx, resp.Body)}
			address = c.moved(address, responses[0])
		}
		if resp != nil && c.hasJob(resp) {
			if _, err = c.client.Await(ctx, resp); err != nil {
				return responses, address, err
			}
		}
		responses, err = c.reread(ctx, address, resp, responses)
		if errors.Is(err, ErrGone) && !c.isGone(ctx, change.Prior) {
			return responses, change.Prior, fmt.Errorf("the API ignored the change to %s, and the resource is where it was", strings.Join(c.Identity, " or "))
		}
		if err != nil {
			return responses, address, err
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
			r, err := addressed(c.Read, address)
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

func (c caller) changesParameter(change wire.Change) bool {
	return slices.ContainsFunc(c.Update.Arguments, func(argument api.Argument) bool {
		a, keys := c.Attribute(argument.Attribute), value.Steps(argument.Attribute)
		return argument.In != "path" && argument.Attribute != "" && a.OnChange == api.Send &&
			wire.Differs(a, value.At(change.Planned, keys...), value.At(change.Prior, keys...))
	})
}

// moved takes from a reply any part of the identity that the server derives, such as a slug.
func (c caller) moved(address, reply any) any {
	for _, path := range c.Identity {
		a, v := c.Attribute(path), value.At(reply, value.Steps(path)...)
		if a.Flag == api.Computed && !value.IsBlank(v) && !slices.Contains([]string{"id", "uuid"}, value.Fold(a.Wire)) {
			address = value.With(address, value.Steps(path), v)
		}
	}
	return address
}

func (c caller) reread(ctx context.Context, address any, started *client.Response, responses []any) ([]any, error) {
	now, err := c.waitUntilReady(ctx, address, started)
	if now.decoded != nil {
		responses = slices.Insert(responses, 0, now.decoded)
	}
	return responses, err
}

// sendUpdate returns no response if the server holds the planned values already.
func (c caller) sendUpdate(ctx context.Context, change wire.Change) (*client.Response, error) {
	var now remoteObject
	if c.Read != nil {
		var err error
		if now, err = c.fetch(ctx, change.Prior); err != nil && now.decoded == nil {
			return nil, err
		}
		change.Held = now.wire
	}
	var body any
	if c.Update.Encoding == "json_patch" {
		steps := wire.Patch(c.Root(), c.Update, change)
		if len(steps) == 0 {
			return nil, nil
		}
		body = steps
	} else {
		body = wire.UpdateBody(c.Root(), c.Update, change)
	}
	// The path has the old identity, and any other parameter its new value.
	values := change.Planned
	for _, argument := range c.Update.Arguments {
		if keys := value.Steps(argument.Attribute); argument.In == "path" && argument.Attribute != "" {
			values = value.With(values, keys, value.At(change.Prior, keys...))
		}
	}
	r, err := c.request(ctx, api.Update, c.Update, wire.Fill(c.Root(), values, now.decoded, change.Prior), body)
	if err != nil {
		return nil, err
	}
	ifMatch(c.Update, r, now)
	return c.client.Do(ctx, r)
}
