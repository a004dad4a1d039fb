package engine

import (
	"context"
	"net/http"
	"path"
	"regexp"
	"strings"

	"providergen.invalid/terraform/internal/api"
	"providergen.invalid/terraform/internal/client"
	"providergen.invalid/terraform/internal/value"
	"providergen.invalid/terraform/internal/wire"
)

var token = regexp.MustCompile(`^[\pL\pN][\pL\pN_.:@~=+|-]{0,200}$`)

// created returns what the answer to a create, and any job that it starts, say about the resource.
// Hints are texts that may as well be something else, such as "OK", and count only if a read finds them.
func (c caller) created(ctx context.Context, planned any, resp *client.Response) (responses, hints []any, err error) {
	job, err := c.await(ctx, "create", resp, planned)
	// What comes with a job is the job's, unless the spec says that it is the resource.
	isJob := job != nil || resp.Status == http.StatusAccepted
	location, reply := resp.Link(resp.Header.Get("Location")), c.reply(ctx, resp.Body)
	for _, source := range c.Wire.IDFrom {
		switch at, isPath := strings.CutPrefix(source, "$."); {
		case isPath:
			responses = append(responses, c.ownIdentifier(planned, value.Follow(only(resp.Body), at)))
		case source == "body" && !(isJob && c.Create.ReturnsOther):
			responses = append(responses, withID(c.Description, nil, reply))
		case source == "location":
			responses = append(responses,
				identityFromURL(c.Description, location), identityFromURL(c.Description, resp.URL))
			// A Location that repeats the collection's own URL names nothing.
			if location != nil && !isJob && path.Clean(location.Path) != path.Clean(resp.URL.Path) {
				responses = append(responses, c.ownIdentifier(planned, path.Base(location.Path)))
			}
		case source == "text" && !isJob:
			text, isScalar := wire.Scalar(api.String, only(resp.Body)).(string)
			if !isScalar {
				text = strings.TrimSpace(string(resp.Text))
			}
			hints = append(hints, c.identifierIn(planned, resp, text))
		}
	}
	if job != nil {
		responses = append(responses, c.resultOf(ctx, planned, resp, job, err == nil)...)
	}
	if !c.Create.ReturnsOther {
		for _, missing := range missingIdentity(c.Description, planned) {
			reply = value.Without(reply, value.Steps(missing))
		}
		responses = append(responses, reply)
	}
	return responses, hints, err
}

// resultOf returns what a job's last answer says about the resource.
func (c caller) resultOf(
	ctx context.Context, planned any, started, last *client.Response, succeeded bool,
) (responses []any) {
	location := last.Link(last.Header.Get("Location"))
	responses = []any{identityFromURL(c.Description, location), identityFromURL(c.Description, last.URL)}
	for _, name := range c.Wire.Job.Result {
		if result := only(value.Find(last.Body, name)); value.Members(result) != nil {
			responses = append(responses, c.reply(ctx, result), c.ownIdentifier(planned, value.At(result, "id")))
		} else if !value.IsAmong(result, c.Wire.Job.Ready) && !value.IsAmong(result, c.Wire.Job.Failed) {
			responses = append(responses, c.identifierIn(planned, last, value.Text(result)))
		}
	}
	result := started.Link(started.Header.Get("Location"))
	if succeeded && c.Create.Polling == "location" && result != nil && started.Monitor != nil {
		if resp, err := c.client.Get(ctx, result); err == nil {
			responses = append(responses, c.reply(ctx, resp.Body))
		}
	}
	if succeeded && c.client.JobStatus(last) == nil {
		responses = append(responses, c.reply(ctx, last.Body))
	}
	return responses
}

// identifierIn takes a text for the resource's URL or its id, if it can be either.
func (c caller) identifierIn(planned any, resp *client.Response, text string) any {
	if link := resp.LinkIn(text); link != nil {
		return identityFromURL(c.Description, link)
	}
	if !token.MatchString(text) {
		return nil
	}
	return c.ownIdentifier(planned, text)
}

// ownIdentifier takes v for the one part of the identity that the plan lacks.
func (c caller) ownIdentifier(planned, v any) any {
	missing := missingIdentity(c.Description, planned)
	if len(missing) != 1 {
		return nil
	}
	return value.With(nil, value.Steps(missing[0]), wire.Scalar(c.Attribute(missing[0]).Type, v))
}
