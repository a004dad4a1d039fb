package engine

import (
	"context"

	"providergen.invalid/terraform/internal/value"
	"providergen.invalid/terraform/internal/wire"
)

// Terraform does for itself what is here. Any other caller has to ask.

// Propose returns the planned value that Create and Update take. The prior state is nil for a create.
func (r Resource) Propose(config, prior any, known Memory) any {
	planned := wire.Propose(r.Root(), config, prior)
	for _, name := range r.toClear(config, prior, known) {
		planned = value.With(planned, []string{name}, value.Unknown)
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
func (c Connection) Resume(ctx context.Context, r Resource, planned, config, prior any) (Result, error) {
	before := Result{State: prior}
	_, err := c.run(r, before, []any{prior}, func(c caller) error {
		if missing := missingIdentity(c.Description, prior); len(missing) > 0 {
			return errUnidentified(missing)
		}
		// A change may mend a resource that has failed.
		if now, err := c.waitUntilReady(ctx, prior, nil, true); !c.isIn(c.States.Failed, now) {
			return err
		}
		return nil
	})
	if err != nil {
		return before, err
	}
	return c.run(r, before, []any{planned, prior, config}, func(c caller) (err error) {
		created := withIdentity(c.Description, c.asCreated(c.Root(), prior), prior)
		state, err := c.update(ctx, wire.Change{Planned: planned, Prior: created}, config)
		if c.result.State = state; err == nil {
			_, err = c.waitUntilReady(ctx, state, nil, false)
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
