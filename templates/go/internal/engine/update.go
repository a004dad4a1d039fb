package engine

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"providergen.invalid/terraform/internal/api"
	"providergen.invalid/terraform/internal/value"
	"providergen.invalid/terraform/internal/wire"
)

// update returns the state to store, also after an error.
func (c caller) update(ctx context.Context, change wire.Change, config any) (any, error) {
	prior, _, err := c.resolve(ctx, change.Prior)
	if err != nil {
		return change.Prior, err
	}
	change.Prior = prior
	sent := withWriteOnly(c.Root(), change, config)
	sent.Planned = withIdentity(c.Description, c.withoutUnconfigured(sent.Planned, config), prior)

	u := &updating{caller: c, have: sent.Prior}
	err = u.run(ctx, sent.Planned)
	if err == nil && u.last.decoded == nil && c.Read != nil {
		u.last, err = c.fetch(ctx, prior)
		u.responses = []any{u.last.decoded}
	}
	if err != nil {
		return u.stateAfterFailure(change, sent), err
	}
	return u.check(change, config)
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

// updating is the progress of an update, which may take several calls.
type updating struct {
	caller
	// have is the prior state, with every change that is known to have taken effect.
	have any
	// responses are what the API has said of the object, the latest first.
	responses []any
	// first and last are the reads before the first write and after the last.
	first, last remoteObject
	// unused is a read that has just been made, on which the first write can build.
	unused remoteObject
	// lost holds the inputs that a write has reset, and that are not back.
	lost []input
	// older holds the import identifiers of the namesakes from before a write that may give a new id, if isListed.
	older    []string
	isListed bool
	// asked holds the attributes that the API has turned out to need, changed or not.
	asked []string
}

// run makes the calls, and runs the hooks, that the planned values need.
func (u *updating) run(ctx context.Context, planned any) error {
	prior := u.have
	for _, op := range slices.Concat([]*api.Operation{u.Update}, u.Updates) {
		change := wire.Change{Planned: planned, Prior: u.have}
		for name := range u.Hooks.Change {
			change.Planned = value.With(change.Planned, []string{name}, value.At(prior, name))
		}
		if op != nil {
			if err := u.applyEach(ctx, op, change); err != nil {
				return err
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(u.Hooks.Change)) {
		if wire.Differs(u.Attribute(name), value.At(planned, name), value.At(prior, name)) {
			if err := u.runHook(ctx, name, planned, prior); err != nil {
				return err
			}
		}
	}
	return nil
}

// applyEach makes the calls of one operation. It stops at one that has no effect, which the check at the end reports.
func (u *updating) applyEach(ctx context.Context, op *api.Operation, change wire.Change) error {
	for i, call := range u.callsFor(op, change) {
		if i > 0 && wire.Differs(u.Root(), call.Prior, u.have) {
			return nil
		}
		if i > 0 {
			call.Prior, u.unused = u.have, u.last
		}
		if err := u.apply(ctx, op, call); err != nil {
			return err
		}
	}
	return nil
}

func (u *updating) runHook(ctx context.Context, name string, planned, prior any) error {
	values := value.Members(wire.Fill(u.Root(), planned, append(slices.Clip(u.responses), prior)...))
	event := Change{Client: u.client, Old: value.At(prior, name), New: values[name], Planned: values}
	if u.Read != nil {
		r, err := u.addressed(u.Read, u.spelt(u.have))
		if err != nil {
			return err
		}
		event.Path = r.Path
	}
	if err := u.Hooks.Change[name](ctx, event); err != nil {
		return fmt.Errorf("changing %s: %w", name, err)
	}
	change := wire.Change{Planned: value.With(u.have, []string{name}, values[name]), Prior: u.have}
	u.have = change.Planned
	return u.readBack(ctx, write{change: change, before: u.last, takes: func(other string) bool { return other == name }})
}

// saw notes the latest read.
func (u *updating) saw(now remoteObject) {
	if now.decoded != nil {
		u.last, u.responses = now, slices.Insert(u.responses, 0, now.decoded)
	}
}

// filled is the plan, with what the server has decided in place of each unknown.
func (u *updating) filled(change wire.Change) any {
	sources := slices.Concat(u.responses, []any{u.have, change.Prior})
	state := wire.Fill(u.Root(), change.Planned, sources...)
	if u.last.decoded != nil {
		state = wire.FillFromRead(u.Root(), change.Planned, u.last.decoded, sources...)
	}
	for _, path := range u.Identity {
		if keys := value.Steps(path); !value.IsSet(value.At(change.Planned, keys...)) {
			state = value.With(state, keys, value.At(u.have, keys...))
		}
	}
	if id := value.At(change.Planned, "id"); value.IsSet(id) {
		return value.With(state, []string{"id"}, id)
	}
	return withID(u.Description, state, nil)
}

// check compares the plan with the last read, and returns the state that is true.
func (u *updating) check(change wire.Change, config any) (any, error) {
	state := u.filled(change)
	if u.Read == nil {
		u.remember(comparison{}, config)
		return state, nil
	}
	planned := state
	for _, name := range u.toClear(config, change.Prior, u.result.Memory) {
		if value.At(change.Planned, name) == value.Unknown {
			planned = value.With(planned, []string{name}, nil)
		}
	}
	shown := u.compare(wire.Change{Planned: planned, Prior: change.Prior}, u.last.decoded)
	state, errMoved := u.followMoves(u.trueState(state, shown), shown)
	shown.rewrites = shown.rewrites.Keeping(u.result.Memory.Rewrites, u.Root(), change)
	u.remember(shown, config)
	u.result.Memory.noteSpellings(u.Description, state, u.spelt(u.have))
	return state, errors.Join(u.errUntrue(shown, "update", config), errErased(u.lost), errMoved)
}

// followMoves gives the state each value that the plan kept, and that the server has changed after all.
// Terraform lets an apply change those only if it fails.
func (u *updating) followMoves(state any, shown comparison) (any, error) {
	var moved []string
	for _, a := range u.Attributes {
		was, is := value.At(u.first.decoded, a.Name), value.At(u.last.decoded, a.Name)
		kept := value.At(state, a.Name)
		isKept := a.Flag == api.Computed && a.Stable && !slices.Contains(u.Identity, a.Name)
		if isKept && was != nil && is != nil && !value.Equal(was, is) && !value.Equal(kept, wire.Refresh(a, kept, is)) {
			state, moved = value.With(state, []string{a.Name}, is), append(moved, a.Name)
		}
	}
	var ignored []string
	for _, path := range u.Identity {
		keys := value.Steps(path)
		ours, theirs := value.At(state, keys...), value.At(u.have, keys...)
		if wire.IsRespelt(value.Text(ours), value.Text(theirs)) {
			continue
		}
		if u.Attribute(path).Flag == api.Computed {
			moved = append(moved, path)
		} else {
			ignored = append(ignored, path)
		}
		state = withID(u.Description, value.With(state, keys, theirs), nil)
	}
	if len(ignored) > 0 && len(shown.untrue) == 0 {
		return state, fmt.Errorf("the API ignored the change to %s, and the resource is where it was", strings.Join(ignored, " or "))
	}
	if len(moved) == 0 {
		return state, nil
	}
	u.result.Memory.Derived = including(u.result.Memory.Derived, moved...)
	return state, fmt.Errorf("the update went through, and the API gave this %s a new %s, which the plan did not show. State has the new "+
		"value. Apply again, so that whatever refers to it follows.\n\nIn providergen's config, `changes_on_update: true` plans it as unknown",
		u.Name, strings.Join(moved, " and "))
}

// stateAfterFailure is the prior state with what went through: changes, a new identity, a new secret.
func (u *updating) stateAfterFailure(change, sent wire.Change) any {
	state := change.Prior
	for _, a := range u.Attributes {
		keys, now := []string{a.Name}, value.At(u.have, a.Name)
		switch {
		case a.Flag == api.Computed && a.Sensitive:
			sources := append(slices.Clip(u.responses), state)
			state = value.With(state, keys, value.At(wire.Fill(u.Root(), value.Object{a.Name: value.Unknown}, sources...), a.Name))
		case !value.Equal(now, value.At(sent.Prior, a.Name)) && value.Equal(value.At(sent.Planned, a.Name), value.At(change.Planned, a.Name)):
			state = value.With(state, keys, now)
		}
	}
	state = u.at(u.have, state)
	if u.last.decoded != nil {
		state = u.at(state, u.result.Memory.Rewrites.Undo(u.Root(), state, wire.Refresh(u.Root(), state, u.last.decoded)))
	}
	if !u.isSameObject(state, change.Prior) {
		return withID(u.Description, state, nil)
	}
	return state
}

// at returns values with the identity of address.
func (c caller) at(address, values any) any {
	for _, path := range c.Identity {
		values = value.With(values, value.Steps(path), value.At(address, value.Steps(path)...))
	}
	return values
}
