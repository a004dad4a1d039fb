package engine

import (
	"context"
	"errors"
	"maps"

	"providergen.invalid/terraform/internal/value"
	"providergen.invalid/terraform/internal/wire"
)

// Planning steps that Terraform does itself, and that Pulumi needs from the engine.

// Propose returns the planned value that Create and Update take. The prior state is nil for a create.
func (r Resource) Propose(config, prior any, known Memory) any {
	planned := wire.Propose(r.Root(), config, prior)
	values := r.serversValues(config, prior, known)
	maps.Copy(values, r.Digests(config, prior))
	for path, v := range values {
		planned = value.With(planned, value.Steps(path), v)
	}
	return planned
}

// ImportID is what Import takes, or empty while the state lacks a part of the identity.
func (r Resource) ImportID(state any) string {
	if len(missingIdentity(r.Description, state)) > 0 {
		return ""
	}
	return importID(r.Description, state)
}

// Resume is the update of a resource whose create failed half way. It waits for the server, sends
// what only an update accepts along with any change, and fails if the resource is still not ready.
func (c Connection) Resume(ctx context.Context, r Resource, planned, config, prior any, memory Memory) (Result, error) {
	return c.run(r, Result{State: prior, Memory: memory}, []any{planned, prior, config}, func(c caller) error {
		prior, _, err := c.resolve(ctx, prior)
		if errors.Is(err, ErrGone) {
			c.result.Memory = Memory{}
			before := c.result.State
			c.result.State = nil
			err = c.writing(r.Propose(config, nil, Memory{}), nil, func(planned, _ any) (err error) {
				c.result.State, err = c.create(ctx, planned, config)
				return err
			})
			if c.result.State == nil {
				c.result.State, c.result.Memory = before, memory
			}
			return err
		}
		if c.result.State = prior; err != nil {
			return err
		}
		// A change may mend a resource that has failed.
		if now, err := c.waitUntilReady(ctx, prior, remoteObject{}); err != nil && !c.isIn(c.States.Failed, now) {
			return err
		}
		created := fillIdentity(c.Description, c.asCreated(c.Root(), prior), prior)
		err = c.writing(planned, created, func(planned, created any) (err error) {
			c.result.State, err = c.update(ctx, wire.Change{Planned: planned, Prior: created}, config)
			return err
		})
		if err == nil {
			_, err = c.waitUntilReady(ctx, c.result.State, remoteObject{})
		}
		return err
	})
}

// Hiding returns a connection that also keeps these texts out of its messages.
func (c Connection) Hiding(secrets ...string) Connection {
	if c.client != nil {
		c.client = c.client.Hiding(secrets...)
	}
	return c
}

// Applied returns the memory of a resource that a configuration has taken over since its import,
// for a caller that knows this and need not count reads.
func (m Memory) Applied(isApplied bool) Memory {
	if m.Imported && isApplied {
		m.Reads = 3
	} else if m.Imported {
		m.Reads = 1
	}
	return m
}
