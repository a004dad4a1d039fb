package serve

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
func (c calls) create(ctx context.Context, planned, config any) (any, error) {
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

	expected := c.untilUpdated(planned)
	// The latest word on the resource comes first.
	seen, err := c.created(ctx, expected, resp)
	state := func() any { return identified(c.Resource, wire.Fill(root, expected, seen...), planned) }
	if missing := unidentified(c.Resource, state()); len(missing) > 0 && (c.Read != nil || c.Delete != nil || c.Update != nil) {
		if err != nil && resp.Job() != nil && resp.Malformed == nil {
			return nil, fmt.Errorf("%w\n\nThe API never named the resource. Check whether it exists before you apply again", err)
		}
		return state(), errors.Join(err, resp.Malformed, errUnidentified(missing))
	}
	if err != nil {
		return state(), err
	}
	now, err := c.settle(ctx, state(), resp)
	if seen = slices.Insert(seen, 0, now.decoded); err != nil {
		return state(), err
	}

	// What only the update accepts is sent now.
	prior := pinned(c.Resource, asCreated(root, wire.Fill(root, sent, seen...)), state())
	later, address, err := c.change(ctx, wire.Change{Planned: pinned(c.Resource, sent, prior), Prior: prior})
	for _, path := range c.Identity {
		if keys := value.Steps(path); err != nil || value.At(expected, keys...) == value.Unknown {
			expected = value.With(expected, keys, value.At(address, keys...))
		}
	}
	seen = append(later, seen...)
	return state(), err
}

// untilUpdated returns a plan in which any identity that only the update sets is still the server's.
func (c calls) untilUpdated(planned any) any {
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
func (c calls) created(ctx context.Context, planned any, resp *client.Response) (seen []any, err error) {
	location := resp.Link(resp.Header.Get("Location"))
	isJob := c.Create.ReturnsOther && (resp.Status == http.StatusAccepted || resp.Job() != nil)
	if !c.Create.ReturnsOther {
		seen = append(seen, c.reply(ctx, resp.Body))
	}
	seen = append(seen, located(c.Resource, location), located(c.Resource, resp.URL))
	if c.hasJob(resp) {
		var last *client.Response
		last, err = c.client.Await(ctx, resp)
		for _, reference := range []string{last.Header.Get("Location"), value.Text(value.At(last.Body, "resourceLocation"))} {
			seen = append(seen, located(c.Resource, last.Link(reference)))
		}
		if identity := located(c.Resource, last.URL); identity != nil {
			seen = append(seen, identity)
		}
		for key, v := range value.Members(last.Body) {
			if name := value.Fold(key); name == "result" || name == "response" || name == "resource" {
				seen = append(seen, c.reply(ctx, v))
			} else if name == "resourceid" || name == "targetid" {
				seen = append(seen, c.ownIdentifier(planned, v))
			}
		}
		if err == nil && value.At(last.Body, "status") == nil && value.At(last.Body, "state") == nil {
			seen = append(seen, c.reply(ctx, last.Body))
		}
		return seen, err
	}
	// The last resorts: a bare id for a body, an answer that the spec calls something else, and a
	// Location in another form than the resource's path.
	if !isJob {
		seen = append(seen, c.ownIdentifier(planned, resp.Body))
		if c.Create.ReturnsOther {
			seen = append(seen, identified(c.Resource, nil, c.reply(ctx, resp.Body)))
		}
	}
	if location != nil && resp.Status != http.StatusAccepted {
		seen = append(seen, c.ownIdentifier(planned, path.Base(location.Path)))
	}
	return seen, nil
}

// ownIdentifier takes v for the one part of the identity that the plan lacks.
func (c calls) ownIdentifier(planned, v any) any {
	missing := unidentified(c.Resource, planned)
	if len(missing) != 1 {
		return nil
	}
	return value.With(nil, value.Steps(missing[0]), wire.Scalar(c.Attribute(missing[0]).Type, v))
}

func errUnidentified(missing []string) error {
	return fmt.Errorf("the API created the resource, but its %s is not known. It is kept in state so that it is not "+
		"created twice. Find it in the API, remove it from state with `state rm`, and import it", strings.Join(missing, " and "))
}

// pinned returns a plan with the identity that it will have.
func pinned(r *api.Resource, planned, known any) any {
	for _, path := range unidentified(r, planned) {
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
