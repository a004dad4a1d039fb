package engine

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"providergen.invalid/terraform/internal/api"
	"providergen.invalid/terraform/internal/client"
	"providergen.invalid/terraform/internal/value"
	"providergen.invalid/terraform/internal/wire"
)

// create returns a state whenever the resource is known to exist, even with an error.
func (c caller) create(ctx context.Context, planned, config any) (any, error) {
	root := c.Root()
	sent := withWriteOnly(root, wire.Change{Planned: planned}, config).Planned
	expected := c.withUnknownIdentity(planned)
	isAbsent, err := c.mustBeAbsent(ctx, expected)
	if err != nil {
		return nil, err
	}
	var older []any
	if c.Wire.ListsFirst {
		older, _ = c.namesakes(ctx, expected)
	}
	r, err := c.request(ctx, api.Create, c.Create, sent, wire.Encode(root, sent, api.Create))
	if err != nil {
		return nil, err
	}
	resp, err := c.client.Do(ctx, r)
	if client.AsError(err).MayHaveHappened {
		return nil, fmt.Errorf("%w\n\nThe API may have created it all the same, so the request was not repeated. "+
			"Check before you apply again, and import it if it exists", err)
	}
	if err != nil {
		return nil, err
	}

	// Responses, newest first.
	responses, err := c.created(ctx, expected, resp)
	state := func() any { return withID(c.Description, wire.Fill(root, expected, responses...), planned) }
	if c.Wire.CreatedStatus != 0 && resp.Status != c.Wire.CreatedStatus && resp.Status != http.StatusAccepted && !isAbsent && !c.Wire.AdoptExisting {
		return nil, c.errExists(state(), fmt.Sprintf("The API answered %d, where %d means new (see created_status in providergen's config)", resp.Status, c.Wire.CreatedStatus))
	}
	if err == nil && len(missingIdentity(c.Description, state())) > 0 && slices.Contains(c.Wire.IDFrom, "list") {
		found, isOlder := c.newInList(ctx, expected, older)
		if isOlder && !c.Wire.AdoptExisting {
			return nil, c.errExists(found, "The API lists no new one")
		}
		responses = append(responses, found)
	}
	if missing := missingIdentity(c.Description, state()); len(missing) > 0 && (c.Read != nil || c.Delete != nil || c.Update != nil) {
		if err != nil && resp.Job() != nil && resp.Malformed == nil {
			return nil, fmt.Errorf("%w\n\nThe API never named the resource. Check whether it exists before you apply again", err)
		}
		return state(), errors.Join(err, resp.Malformed, errUnidentified(missing))
	}
	if err != nil {
		return state(), err
	}
	now, err := c.waitUntilReady(ctx, state(), resp, true)
	if responses = slices.Insert(responses, 0, now.decoded); err != nil {
		return state(), err
	}

	// What only the update accepts is sent now.
	prior := withIdentity(c.Description, c.asCreated(root, wire.Fill(root, sent, responses...)), state())
	later, address, err := c.change(ctx, wire.Change{Planned: withIdentity(c.Description, sent, prior), Prior: prior})
	for _, path := range c.Identity {
		if keys := value.Steps(path); err != nil || value.At(expected, keys...) == value.Unknown {
			expected = value.With(expected, keys, value.At(address, keys...))
		}
	}
	if responses = append(later, responses...); err == nil {
		c.review(wire.Change{Planned: state()}, config, responses[0])
	}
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

// withIdentity fills the id fields that a plan lacks from known.
func withIdentity(r *api.Resource, planned, known any) any {
	for _, path := range missingIdentity(r, planned) {
		planned = value.With(planned, value.Steps(path), value.At(known, value.Steps(path)...))
	}
	return planned
}

// asCreated returns a state without the inputs that the create did not send.
func (c caller) asCreated(a api.Attribute, state any) any {
	for _, m := range a.Members {
		switch member := value.At(state, m.Name); {
		case member == nil || m.Flag == api.Computed:
		case !m.Carried(api.Create) && (m.Carried(api.Update) || a.Name == "" && c.isTakenElsewhere(m.Name)):
			state = value.With(state, []string{m.Name}, nil)
		case m.Type == api.Object:
			state = value.With(state, []string{m.Name}, c.asCreated(m, member))
		}
	}
	return state
}
