// Package engine plans, creates, reads, updates, deletes, imports and lists the resources that
// package api describes, over the plain values of package value. It knows neither Terraform nor Pulumi.
package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"providergen.invalid/terraform/internal/api"
	"providergen.invalid/terraform/internal/client"
	"providergen.invalid/terraform/internal/wire"
)

// DefaultTimeout is how long a step may take, unless the user says otherwise.
const DefaultTimeout = 20 * time.Minute

// ErrGone says that the API does not have the resource.
var ErrGone = errors.New("the API does not have it")

var errNotConfigured = errors.New("the provider is not configured")

// Description is how a resource travels on the wire.
type Description = api.Resource

// Resource is one type of resource or data source.
type Resource struct {
	Name string
	*Description
	Hooks Hooks
}

// Timeout is how long a step of this type may take, unless the user says otherwise.
func (r Resource) Timeout() time.Duration {
	return cmp.Or(time.Duration(r.Wire.TimeoutMinutes)*time.Minute, DefaultTimeout)
}

// Diagnostic is a message for the user. Attribute is empty, or a top-level attribute's name.
type Diagnostic struct {
	Attribute, Summary, Detail string
}

// Result is what a step leaves behind. It is to be stored even if the step also returns an error.
type Result struct {
	// State is nil if there is no resource.
	State    any
	Memory   Memory
	Warnings []Diagnostic
}

// Create takes the plan, in which what the server decides is value.Unknown, and the configuration.
func (c Connection) Create(ctx context.Context, r Resource, planned, config any) (Result, error) {
	return c.run(r, Result{}, []any{planned, config}, func(c caller) (err error) {
		if c.Create == nil {
			return errNoOperation
		}
		return c.writing(planned, nil, func(planned, _ any) error {
			c.result.State, err = c.create(ctx, planned, config)
			return c.blameDefault(err, config)
		})
	})
}

// Read refreshes the state, or returns ErrGone.
func (c Connection) Read(ctx context.Context, r Resource, prior any, memory Memory) (Result, error) {
	before := Result{State: prior, Memory: memory}
	if r.Read == nil && memory.Sought == nil {
		return before, nil
	}
	return c.run(r, before, []any{prior}, func(c caller) error { return c.read(ctx, prior) })
}

// Update changes the resource in place.
func (c Connection) Update(ctx context.Context, r Resource, planned, config, prior any, memory Memory) (Result, error) {
	return c.run(r, Result{State: prior, Memory: memory}, []any{planned, prior, config}, func(c caller) error {
		for _, refusal := range r.Plan(config, prior, Memory{Imported: memory.Imported, Reads: memory.Reads}).Errors {
			return fmt.Errorf("%s. %s", refusal.Summary, refusal.Detail)
		}
		if memory.isAdopting() {
			prior = wire.Disown(c.Root(), config, prior)
		}
		return c.writing(planned, prior, func(planned, prior any) (err error) {
			c.result.State, err = c.update(ctx, wire.Change{Planned: planned, Prior: prior}, config)
			return c.blameDefault(err, config)
		})
	})
}

// Delete succeeds if the resource has gone already.
func (c Connection) Delete(ctx context.Context, r Resource, prior any, memory Memory) (Result, error) {
	return c.run(r, Result{State: prior, Memory: memory}, []any{prior}, func(c caller) error {
		err := c.delete(ctx, prior)
		if err == nil {
			c.result.State = nil
		}
		return err
	})
}

// LookUp reads a data source: one object, or every page of a list.
func (c Connection) LookUp(ctx context.Context, r Resource, config any) (Result, error) {
	return c.run(r, Result{}, []any{config}, func(c caller) (err error) {
		c.result.State, err = c.lookUp(ctx, config)
		return err
	})
}

// Import returns the state that an import identifier gives, for Read to complete.
func (r Resource) Import(id string) (Result, error) {
	if r.Wire.CloudControl && r.Read != nil {
		return r.importIdentifier(id)
	}
	identity, err := parseID(r.Description, id)
	if err != nil && r.Read != nil {
		return Result{}, err
	}
	return r.ImportValues(identity)
}

// ImportValues is Import for an identity that is given as attributes. It may have others that no read shows.
func (r Resource) ImportValues(identity any) (Result, error) {
	if r.Read == nil {
		return Result{}, errors.New("the API has no operation that reads it")
	}
	if missing := missingIdentity(r.Description, identity); len(missing) > 0 {
		return Result{}, fmt.Errorf("the identity needs a value for %s", strings.Join(missing, " and "))
	}
	memory := Memory{Imported: true}
	memory.noteSpellings(r.Description, identity, identity)
	return Result{State: withID(r.Description, identity, nil), Memory: memory}, nil
}

// run keeps the secrets among the values out of the step's messages.
func (c Connection) run(r Resource, result Result, values []any, step func(caller) error) (Result, error) {
	if c.client == nil {
		return result, cmp.Or(c.err, errNotConfigured)
	}
	hiding := c.client.For(r.Wire).FindingSecrets(func(body any) []string { return quotedSecrets(r.Root(), body) })
	hiding.Hide(wire.Secrets(r.Root(), values)...)
	hiding.Hide(wire.SecretKeys(r.Wire.SecretKeys).In(r.Root(), values)...)
	calls := caller{Resource: r, client: hiding, result: &result, advice: c.advice, turn: &turn{among: c.turns}}
	defer calls.turn.end()
	err := step(calls)
	if client.AsError(err).Status == http.StatusUnauthorized && c.credentials != "" {
		err = fmt.Errorf("%w\n\nNo credentials are set. Set the provider's %s", err, c.credentials)
	}
	if err != nil {
		err = redacted{hiding.Redact(err.Error()), err}
	}
	return result, err
}

// redacted is an error whose message is fit to show, whichever hook or response had a part in it.
type redacted struct {
	message string
	cause   error
}

func (r redacted) Error() string { return r.message }
func (r redacted) Unwrap() error { return r.cause }
