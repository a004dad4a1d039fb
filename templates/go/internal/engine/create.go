package engine

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"path"
	"slices"
	"strings"

	"providergen.invalid/terraform/internal/api"
	"providergen.invalid/terraform/internal/client"
	"providergen.invalid/terraform/internal/value"
	"providergen.invalid/terraform/internal/wire"
)

// create returns a state whenever the resource is known to exist, even with an error.
func (c caller) create(ctx context.Context, planned, config any) (any, error) {
	root := c.Root()
	sent := withWriteOnly(root, wire.Change{Planned: planned}, config).Planned
	r, err := c.request(ctx, api.Create, c.Create, sent, wire.Encode(root, sent, api.Create))
	if err != nil {
		return nil, err
	}
	resp, err := c.client.Do(ctx, r)
	if failed := new(client.Error); errors.As(err, &failed) && failed.MayHaveHappened {
		return nil, fmt.Errorf("%w\n\nThe API may have created it all the same, so the request was not repeated. "+
			"Check before you apply again, and import it if it exists", err)
	}
	if err != nil {
		return nil, err
	}

	expected := c.withUnknownIdentity(planned)
	// Responses, newest first.
	responses, err := c.created(ctx, expected, resp)
	state := func() any { return withID(c.Description, wire.Fill(root, expected, responses...), planned) }
	if missing := missingIdentity(c.Description, state()); len(missing) > 0 && (c.Read != nil || c.Delete != nil || c.Update != nil) {
		if err != nil && resp.Job() != nil && resp.Malformed == nil {
			return nil, fmt.Errorf("%w\n\nThe API never named the resource. Check whether it exists before you apply again", err)
		}
		return state(), errors.Join(err, resp.Malformed, errUnidentified(missing))
	}
	if err != nil {
		return state(), err
	}
	now, err := c.waitUntilReady(ctx, state(), resp)
	if responses = slices.Insert(responses, 0, now.decoded); err != nil {
		return state(), err
	}

	// What only the update accepts is sent now.
	prior := withIdentity(c.Description, asCreated(root, wire.Fill(root, sent, responses...)), state())
	later, address, err := c.change(ctx, wire.Change{Planned: withIdentity(c.Description, sent, prior), Prior: prior})
	for _, path := range c.Identity {
		if keys := value.Steps(path); err != nil || value.At(expected, keys...) == value.Unknown {
			expected = value.With(expected, keys, value.At(address, keys...))
		}
	}
	responses = append(later, responses...)
	return state(), err
}

// withUnknownIdentity marks as unknown each id field that create does not send.
func (c caller) withUnknownIdentity(planned any) any {
	for _, path := range c.Identity {
		a, keys := c.Attribute(path), value.Steps(path)
		isSent := a.Carried(api.Create) || slices.ContainsFunc(c.Create.Arguments, func(a api.Argument) bool { return a.Attribute == path })
		if !isSent && a.Carried(api.Update) && value.At(planned, keys...) != nil {
			planned = value.With(planned, keys, value.Unknown)
		}
	}
	return planned
}

// created returns what the answer to a create, and any job that it starts, say about the resource.
func (c caller) created(ctx context.Context, planned any, resp *client.Response) (responses []any, err error) {
	location := resp.Link(resp.Header.Get("Location"))
	isJob := c.Create.ReturnsOther && (resp.Status == http.StatusAccepted || resp.Job() != nil)
	if !c.Create.ReturnsOther {
		responses = append(responses, c.reply(ctx, resp.Body))
	}
	responses = append(responses, identityFromURL(c.Description, location), identityFromURL(c.Description, resp.URL))
	if c.hasJob(resp) {
		var last *client.Response
		last, err = c.client.Await(ctx, resp)
		for _, reference := range []string{last.Header.Get("Location"), value.Text(value.At(last.Body, "resourceLocation"))} {
			responses = append(responses, identityFromURL(c.Description, last.Link(reference)))
		}
		if identity := identityFromURL(c.Description, last.URL); identity != nil {
			responses = append(responses, identity)
		}
		for key, v := range value.Members(last.Body) {
			if name := value.Fold(key); name == "result" || name == "response" || name == "resource" {
				responses = append(responses, c.reply(ctx, v))
			} else if name == "resourceid" || name == "targetid" {
				responses = append(responses, c.ownIdentifier(planned, v))
			}
		}
		if err == nil && value.At(last.Body, "status") == nil && value.At(last.Body, "state") == nil {
			responses = append(responses, c.reply(ctx, last.Body))
		}
		return responses, err
	}
	// The last resorts: a bare id for a body, an answer that the spec calls something else, and a
	// Location in another form than the resource's path.
	if !isJob {
		responses = append(responses, c.ownIdentifier(planned, resp.Body))
		if c.Create.ReturnsOther {
			responses = append(responses, withID(c.Description, nil, c.reply(ctx, resp.Body)))
		}
	}
	if location != nil && resp.Status != http.StatusAccepted {
		responses = append(responses, c.ownIdentifier(planned, path.Base(location.Path)))
	}
	return responses, nil
}

// ownIdentifier takes v for the one part of the identity that the plan lacks.
func (c caller) ownIdentifier(planned, v any) any {
	missing := missingIdentity(c.Description, planned)
	if len(missing) != 1 {
		return nil
	}
	return value.With(nil, value.Steps(missing[0]), wire.Scalar(c.Attribute(missing[0]).Type, v))
}

func errUnidentified(missing []string) error {
	return fmt.Errorf("the API created the resource, but its %s is not known. It is kept in state so that it is not "+
		"created twice. Find it in the API, remove it from state with `state rm`, and import it", strings.Join(missing, " and "))
}

// withIdentity fills the id fields that a plan lacks from known.
func withIdentity(r *api.Resource, planned, known any) any {
	for _, path := range missingIdentity(r, planned) {
		planned = value.With(planned, value.Steps(path), value.At(known, value.Steps(path)...))
	}
	return planned
}

// asCreated returns a state without the inputs that the create did not send.
func asCreated(a api.Attribute, state any) any {
	for _, m := range a.Members {
		switch member := value.At(state, m.Name); {
		case member == nil || m.Flag == api.Computed:
		case m.Carried(api.Update) && !m.Carried(api.Create):
			state = value.With(state, []string{m.Name}, nil)
		case m.Type == api.Object:
			state = value.With(state, []string{m.Name}, asCreated(m, member))
		}
	}
	return state
}
