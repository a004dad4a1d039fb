package engine

import (
	"context"
	"errors"
	"fmt"

	"providergen.invalid/terraform/internal/api"
	"providergen.invalid/terraform/internal/value"
	"providergen.invalid/terraform/internal/wire"
)

// Single calls for `providergen probe`, without the retries and corrections of Create and Update.

// Make sends a create once, finds the object and waits until it is ready. Unlike Create, it follows up
// with no update: the probe has yet to check that the object is its own, and must see what was ignored.
// The state is nil unless the API said that the create succeeded.
func (c Connection) Make(ctx context.Context, r Resource, values any) (state any, err error) {
	_, err = c.run(r, Result{}, []any{values}, func(c caller) (err error) {
		planned := r.WithUnknowns(values)
		sent, _, err := c.withFiles(withWriteOnly(c.Root(), wire.Change{Planned: planned}, values).Planned, nil)
		if err != nil {
			return err
		}
		made := &creation{planned: c.withUnknownIdentity(planned)}
		if made.before, err = c.lookBefore(ctx, made.planned); err != nil {
			return err
		}
		request, err := c.createRequest(ctx, sent)
		if err != nil {
			return err
		}
		checkSiblings, err := c.watchSiblings(ctx, c.Create, made.planned)
		if err != nil {
			return err
		}
		if made.response, err = c.client.Do(ctx, request); err != nil {
			return errors.Join(err, checkSiblings())
		}
		if _, err = c.findCreated(ctx, made); err == nil {
			made.read, err = c.waitUntilReady(ctx, made.identity, made.read)
		}
		state = c.stateOf(made)
		return errors.Join(err, checkSiblings())
	})
	return state, err
}

// Inspect waits until the resource is ready, and returns it as the API wrote it and by its attributes.
// If only a value's type is wrong, it returns both with the error. The API's own 404 needs no proof
// here, since the probe asks between calls that succeed.
func (c Connection) Inspect(ctx context.Context, r Resource, address any) (asWritten, decoded any, err error) {
	_, err = c.run(r, Result{}, []any{address}, func(c caller) error {
		c.anySpelling = true
		now, err := c.get(ctx, address)
		if isOwn404(err) {
			return fmt.Errorf("%w: %w", ErrGone, err)
		}
		if seemsMissing(err) {
			return c.proveGone(ctx, err, address)
		}
		if err == nil && c.isPending(now) {
			now, err = c.waitUntilReady(ctx, address, now)
		}
		asWritten, decoded = now.wire, now.decoded
		return err
	})
	return asWritten, decoded, err
}

// Send makes each call that a change needs, once, with the first way to clear each value.
func (c Connection) Send(ctx context.Context, r Resource, planned, prior any) error {
	_, err := c.run(r, Result{}, []any{planned, prior}, func(c caller) error {
		planned, prior, err := c.withFiles(planned, prior)
		if err != nil {
			return err
		}
		change := wire.Change{Planned: planned, Prior: prior}
		for _, op := range c.AllUpdates() {
			for _, call := range c.callsFor(op, change) {
				if err := c.sendOnce(ctx, op, call); err != nil {
					return err
				}
			}
		}
		return nil
	})
	return err
}

func (c caller) sendOnce(ctx context.Context, op *api.Operation, change wire.Change) error {
	u := &updating{caller: c, applied: change.Prior}
	now, err := u.readForWrite(ctx)
	if err != nil || c.isDone(op, change, now) {
		return err
	}
	checkSiblings, err := c.watchSiblings(ctx, op, change.Prior)
	if err != nil {
		return err
	}
	resp, err := u.send(ctx, op, change, now)
	if err == nil && resp != nil {
		_, err = c.await(ctx, "update", resp, change.Prior)
	}
	return errors.Join(err, checkSiblings())
}

// Namesakes returns the identity of each listed object that agrees with the values on Wire.MatchBy.
func (c Connection) Namesakes(ctx context.Context, r Resource, values any) (found []any, err error) {
	_, err = c.run(r, Result{}, []any{values}, func(c caller) (err error) {
		found, err = c.namesakes(ctx, values)
		return err
	})
	return found, err
}

// Redact takes the credentials out of a text.
func (c Connection) Redact(text string) string {
	if c.client == nil {
		return text
	}
	return c.client.Redact(text)
}

// WithUnknowns is the plan of a create: the values, and Unknown for what the server may decide.
func (r Resource) WithUnknowns(values any) any {
	for _, a := range r.Attributes {
		if value.At(values, a.Name) == nil && (a.Flag == api.Computed || a.Flag == api.OptionalComputed) {
			values = value.With(values, []string{a.Name}, value.Unknown)
		}
	}
	return values
}

// Listed returns every object in the resource's list, as the API wrote it and by its attributes.
func (c Connection) Listed(ctx context.Context, r Resource, values any) (asWritten, decoded []any, err error) {
	_, err = c.run(r, Result{}, []any{values}, func(c caller) error {
		list := c.listing()
		if list == nil {
			return errNoList
		}
		items, err := c.items(ctx, list, values)
		keys := c.keysIn(list)
		for _, item := range items {
			object, _ := wire.Decode(c.Root(), item)
			// A list of names has only the last part of the identity.
			if value.Members(item) == nil && len(keys) > 0 {
				own := keys[len(keys)-1]
				object = value.With(nil, value.Steps(own), wire.Scalar(c.Attribute(own).Type, item))
			}
			if !c.isDeleted(object) {
				asWritten, decoded = append(asWritten, item), append(decoded, object)
			}
		}
		return err
	})
	return asWritten, decoded, err
}
