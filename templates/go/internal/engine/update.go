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

// update makes the calls that a plan needs, and checks the result against a read. It returns the state to
// store, also after an error.
func (c caller) update(ctx context.Context, change wire.Change, config any) (any, error) {
	prior, _, err := c.resolve(ctx, change.Prior)
	if err != nil {
		return change.Prior, err
	}
	change.Prior = prior
	// What is sent differs from the plan: it has the write-only values, and none that the server decides.
	sent := withWriteOnly(c.Root(), change, config)
	sent.Planned = fillIdentity(c.Description, c.withoutUnconfigured(sent.Planned, config, prior), prior)

	u := &updating{caller: c, applied: sent.Prior}
	err = u.run(ctx, sent.Planned)
	if err == nil && u.last.decoded == nil && c.Read != nil {
		// No call was needed, but the plan may have unknown values that only a read can give.
		u.last, err = c.fetch(ctx, prior)
		u.responses = []any{u.last.decoded}
	}
	if err != nil {
		return u.stateAfterFailure(change, sent), err
	}
	return u.check(change, config)
}

// withoutUnconfigured finds the optional and computed attributes that the configuration omits, and whose old
// values the plan has copied. Each becomes unknown, and so is not sent; or null, and so is cleared, if the last
// configuration did set it.
func (c caller) withoutUnconfigured(planned, config, prior any) any {
	if config == nil {
		return planned
	}
	for _, a := range c.Attributes {
		if a.Flag == api.OptionalComputed && a.Default == "" && value.At(config, a.Name) == nil {
			planned = value.With(planned, []string{a.Name}, value.Unknown)
		}
	}
	for _, in := range c.toClear(config, prior, c.result.Memory) {
		planned = value.With(planned, in.path, nil)
	}
	return planned
}

// updating is the progress of an update, which may take several calls.
type updating struct {
	caller
	// applied is the prior state, with every change that is known to have taken effect.
	applied any
	// responses are what the API has said of the object, the latest first.
	responses []any
	// first and last are the reads before the first write and after the last.
	first, last remoteObject
	// freshRead is a read that has just been made, on which the first write can build.
	freshRead remoteObject
	// lost holds the inputs that a write has reset, and that are not back.
	lost []input
	// olderNamesakes holds the import identifiers of the objects that had the planned name before a write that
	// may give a new id. isListed says whether a list could tell.
	olderNamesakes []string
	isListed       bool
	// needed holds the attributes that the API has turned out to need, changed or not.
	needed []string
}

// run makes the calls, and runs the hooks, that the planned values need.
func (u *updating) run(ctx context.Context, planned any) error {
	prior := u.applied
	for _, op := range u.AllUpdates() {
		change := wire.Change{Planned: planned, Prior: u.applied}
		// An attribute that has a hook is left to it.
		for name := range u.Hooks.Change {
			change.Planned = value.With(change.Planned, []string{name}, value.At(prior, name))
		}
		if err := u.applyEach(ctx, op, change); err != nil {
			return err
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
		if i > 0 {
			// call.Prior is what the call before was to achieve. If the object is not there, this one has no basis.
			if wire.Differs(u.Root(), call.Prior, u.applied) {
				return nil
			}
			call.Prior, u.freshRead = u.applied, u.last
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
		r, err := u.addressed(u.Read, u.asServerSpells(u.applied))
		if err != nil {
			return err
		}
		event.Path = r.Path
	}
	if err := u.Hooks.Change[name](ctx, event); err != nil {
		return fmt.Errorf("changing %s: %w", name, err)
	}
	change := wire.Change{Planned: value.With(u.applied, []string{name}, values[name]), Prior: u.applied}
	u.applied = change.Planned
	takes := func(other string) bool { return other == name }
	return u.readBack(ctx, write{change: change, before: u.last, takes: takes})
}

// noteRead keeps the latest read, if it found the object.
func (u *updating) noteRead(now remoteObject) {
	if now.decoded != nil {
		u.last, u.responses = now, slices.Insert(u.responses, 0, now.decoded)
	}
}

// plannedState is the plan, with what the server has decided in place of each unknown.
func (u *updating) plannedState(change wire.Change) any {
	sources := slices.Concat(u.responses, []any{u.applied, change.Prior})
	state := wire.Fill(u.Root(), change.Planned, sources...)
	if u.last.decoded != nil {
		state = wire.FillFromRead(u.Root(), change.Planned, u.last.decoded, sources...)
	}
	for _, path := range u.Identity {
		if !value.IsSet(value.AtPath(change.Planned, path)) {
			state = value.WithPathsOf(u.applied, state, path)
		}
	}
	if id := value.At(change.Planned, "id"); value.IsSet(id) {
		return value.With(state, []string{"id"}, id)
	}
	return withID(u.Description, state, nil)
}

// check compares the plan with the last read, and returns the state that is true.
func (u *updating) check(change wire.Change, config any) (any, error) {
	state := u.plannedState(change)
	if u.Read == nil {
		u.remember(comparison{}, config)
		return state, nil
	}
	// What was to be cleared must be empty now, though the plan has it as unknown.
	planned := state
	for _, in := range u.toClear(config, change.Prior, u.result.Memory) {
		if value.At(change.Planned, in.path...) == value.Unknown {
			planned = value.With(planned, in.path, nil)
		}
	}
	shown := u.compare(wire.Change{Planned: planned, Prior: change.Prior}, u.last.decoded)
	state, errUnplanned := u.takeUnplanned(u.trueState(state, shown), shown)
	shown.rewrites = shown.rewrites.Keeping(u.result.Memory.Rewrites, u.Root(), change)
	u.remember(shown, config)
	u.result.Memory.noteSpellings(u.Description, state, u.asServerSpells(u.applied))
	return state, errors.Join(u.errUntrue(shown, "update", config), errErased(u.lost), errUnplanned)
}

// withChangedOutputs gives state the new value of each output that was planned to stay, and names those.
func (u *updating) withChangedOutputs(state any) (_ any, changed []string) {
	for _, a := range u.Attributes {
		before, after := value.At(u.first.decoded, a.Name), value.At(u.last.decoded, a.Name)
		planned := value.At(state, a.Name)
		isStable := a.Flag == api.Computed && a.Stable && !slices.Contains(u.Identity, a.Name)
		hasChanged := before != nil && after != nil && !value.Equal(before, after)
		if isStable && hasChanged && !value.Equal(planned, wire.Refresh(a, planned, after)) {
			state, changed = value.With(state, []string{a.Name}, after), append(changed, a.Name)
		}
	}
	return state, changed
}

// takeUnplanned gives state the server's outputs and identity where they are not what the plan showed.
// That is an error, since Terraform refuses a successful apply that departs from its plan.
func (u *updating) takeUnplanned(state any, shown comparison) (any, error) {
	state, moved := u.withChangedOutputs(state)
	var ignored []string
	for _, path := range u.Identity {
		ours, theirs := value.AtPath(state, path), value.AtPath(u.applied, path)
		if wire.IsRespelt(value.Text(ours), value.Text(theirs)) {
			continue
		}
		if u.Attribute(path).Flag == api.Computed {
			moved = append(moved, path)
		} else {
			ignored = append(ignored, path)
		}
		state = withID(u.Description, value.WithPathsOf(u.applied, state, path), nil)
	}
	// Where the comparison has found a fault, its own error says more.
	if len(ignored) > 0 && len(shown.untrue) == 0 {
		return state, fmt.Errorf("the API ignored the change to %s, and the resource is where it was",
			strings.Join(ignored, " or "))
	}
	if len(moved) == 0 {
		return state, nil
	}
	u.result.Memory.Derived = including(u.result.Memory.Derived, moved...)
	return state, fmt.Errorf("the update went through, and the API gave this %s a new %s, "+
		"which the plan did not show. State has the new value. Apply again, so that whatever refers to it follows."+
		"\n\nIn providergen's config, `changes_on_update: true` plans it as unknown",
		u.Name, strings.Join(moved, " and "))
}

// stateAfterFailure is the prior state with what went through: changes, a new identity, a new secret.
func (u *updating) stateAfterFailure(change, sent wire.Change) any {
	state := change.Prior
	for _, a := range u.Attributes {
		keys, now := []string{a.Name}, value.At(u.applied, a.Name)
		wasApplied := !value.Equal(now, value.At(sent.Prior, a.Name))
		// A write-only value is sent but not planned, and must stay out of state.
		isAsPlanned := value.Equal(value.At(sent.Planned, a.Name), value.At(change.Planned, a.Name))
		switch {
		case a.Flag == api.Computed && a.Sensitive:
			// A new secret may be in one response only.
			sources := append(slices.Clip(u.responses), state)
			filled := wire.Fill(u.Root(), value.Object{a.Name: value.Unknown}, sources...)
			state = value.With(state, keys, value.At(filled, a.Name))
		case wasApplied && isAsPlanned:
			state = value.With(state, keys, now)
		}
	}
	state = u.withIdentityOf(u.applied, state)
	if u.last.decoded != nil {
		refreshed := wire.Refresh(u.Root(), state, u.last.decoded)
		state = u.withIdentityOf(state, u.result.Memory.Rewrites.Undo(u.Root(), state, refreshed))
	}
	if !u.isSameObject(state, change.Prior) {
		return withID(u.Description, state, nil)
	}
	return state
}
