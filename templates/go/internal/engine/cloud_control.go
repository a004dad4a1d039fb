package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"providergen.invalid/terraform/internal/api"
	"providergen.invalid/terraform/internal/client"
	"providergen.invalid/terraform/internal/value"
	"providergen.invalid/terraform/internal/wire"
)

// AWS Cloud Control says for certain what a create has made, so the engine need not search for it.
// Each write is a request with a job, and the job gives the identifier by which the object is addressed.

// byIdentifier makes an operation on one object take the identifier that the API gave, if that is known.
// It may be spelt otherwise than the properties that it is made of.
func (c caller) byIdentifier(op *api.Operation) *api.Operation {
	typePath, _, isOnOneObject := strings.Cut(op.Path, "/{")
	if !c.Wire.CloudControl || !isOnOneObject || c.result.Memory.Identifier == "" {
		return op
	}
	addressed := *op
	addressed.Path = typePath + "/{identifier}"
	addressed.Arguments = []api.Argument{{Name: "identifier", In: "path", Value: c.result.Memory.Identifier}}
	return &addressed
}

// addClientToken makes a write safe to repeat: the API carries it out once, however often it arrives.
func addClientToken(r *client.Request) {
	if r.Method != http.MethodGet {
		r.Header.Set("Client-Token", newUUID())
		r.Repeatable = true
	}
}

// followCreate waits for the job of a create. It reports whether state must hold the resource.
func (c caller) followCreate(ctx context.Context, made *creation) (exists bool, err error) {
	known := &c.result.Memory
	if made.response.Monitor == nil {
		return true, c.errUnidentified(made.planned)
	}
	known.Job = made.response.Monitor.EscapedPath()
	c.turn.end()
	err = c.awaitCreate(ctx, made.response)
	if errors.Is(err, errNotOurs) {
		taken := c.withIdentifier(made.planned, known.Identifier)
		*known = Memory{}
		return false, fmt.Errorf("%w\n\n%w", err, c.exists(taken, "Nothing was changed"))
	}
	if errors.Is(err, client.ErrJobFailed) && known.Identifier == "" {
		return false, err
	}
	identity := c.withIdentifier(made.planned, known.Identifier)
	if err == nil {
		made.read, err = c.waitUntilReady(ctx, identity, remoteObject{})
		identity = c.withIdentifier(fillIdentity(c.Description, made.planned, made.read.decoded), known.Identifier)
	}
	made.identity = fillIdentity(c.Description, identity, nil)
	if err != nil {
		known.Sought = c.soughtAs(identity)
		return true, fmt.Errorf("%w\n\nThis %s may exist, so it is kept in state. The next refresh looks again",
			err, c.Name)
	}
	return true, nil
}

var errNotOurs = errors.New("the create was refused")

// awaitCreate notes the identifier, which may come long before the end, and forgets the job once it has ended.
func (c caller) awaitCreate(ctx context.Context, started *client.Response) error {
	known := &c.result.Memory
	last, err := c.client.Await(ctx, started)
	for _, answer := range []*client.Response{started, last} {
		known.Identifier = cmp.Or(value.Text(value.At(answer.Body, "identifier")), known.Identifier)
	}
	if err == nil || errors.Is(err, client.ErrJobFailed) {
		known.Job = ""
	}
	// Such a failure has the identifier of the object that is in the way.
	if value.At(last.Body, "code") == "AlreadyExists" {
		return fmt.Errorf("%w: %s", errNotOurs, c.client.Quote(value.At(last.Body, "error")))
	}
	return err
}

// resolveByIdentifier is resolve for an object that has an identifier, or a create that has yet to end.
func (c caller) resolveByIdentifier(ctx context.Context, state any) (any, remoteObject, error) {
	known := &c.result.Memory
	if known.Job != "" {
		job, err := c.client.URL(&client.Request{Path: known.Job})
		if err == nil {
			err = c.awaitCreate(ctx, &client.Response{Monitor: job})
		}
		hasFailed := errors.Is(err, client.ErrJobFailed)
		switch {
		case errors.Is(err, errNotOurs), hasFailed && known.Identifier == "":
			return state, remoteObject{}, fmt.Errorf("%w: %w", ErrGone, err)
		case client.IsGone(err):
			// The API forgets a job after a week.
			known.Job = ""
			return c.resolve(ctx, state)
		case err != nil && !hasFailed:
			return state, remoteObject{}, err
		}
	}
	if known.Sought == nil || c.Read == nil {
		return state, remoteObject{}, nil
	}
	now, err := c.fetch(ctx, state)
	if err != nil {
		return state, remoteObject{}, err
	}
	known.Sought = nil
	return withID(c.Description, state, now.decoded), now, nil
}

// withIdentifier fills the parts of the identity that the values lack, if the identifier has as many.
func (r Resource) withIdentifier(values any, identifier string) any {
	parts := strings.SplitN(identifier, "|", len(r.Identity))
	if identifier == "" || len(parts) != len(r.Identity) {
		return values
	}
	missing := missingIdentity(r.Description, values)
	for i, path := range r.Identity {
		if slices.Contains(missing, path) {
			values = value.With(values, value.Steps(path), wire.Scalar(r.Attribute(path).Type, parts[i]))
		}
	}
	return values
}

// importIdentifier takes whatever the API accepts for an identifier. The read then gives the identity.
func (r Resource) importIdentifier(identifier string) (Result, error) {
	if identifier == "" {
		return Result{}, fmt.Errorf("the identifier must have the form %s", strings.Join(r.Identity, "|"))
	}
	state := withID(r.Description, r.withIdentifier(value.Object{}, identifier), nil)
	return Result{State: state, Memory: Memory{Imported: true, Identifier: identifier}}, nil
}
