package engine

import (
	"context"
	"errors"
	"net/http"
	"slices"

	"providergen.invalid/terraform/internal/api"
	"providergen.invalid/terraform/internal/client"
	"providergen.invalid/terraform/internal/value"
	"providergen.invalid/terraform/internal/wire"
)

func (c caller) delete(ctx context.Context, state any) error {
	var now remoteObject
	if c.Read != nil && (c.Delete.IfMatch || slices.ContainsFunc(c.Delete.Arguments, isInBody)) {
		var err error
		if now, err = c.fetch(ctx, state); errors.Is(err, ErrGone) {
			return nil
		} else if err != nil && now.decoded == nil {
			return err
		}
	}
	body := value.Object{}
	for _, argument := range c.Delete.Arguments {
		// The server's value comes first, as it may be a version.
		for _, source := range []any{state, now.decoded} {
			if v := value.At(source, argument.Attribute); isInBody(argument) && !value.IsBlank(v) {
				body[argument.Name] = wire.Encode(c.Attribute(argument.Attribute), v, api.Create)
			}
		}
	}
	r, err := c.request(ctx, api.Delete, c.Delete, state, body)
	if err != nil {
		return err
	}
	ifMatch(c.Delete, r, now)
	resp, err := c.client.Do(ctx, r)
	if err != nil {
		// Some APIs refuse to delete what they have deleted already.
		if client.IsGone(err) || c.Read != nil && c.isGone(ctx, state) {
			return nil
		}
		return err
	}
	if c.hasJob(resp) {
		if _, err = c.client.Await(ctx, resp); client.IsGone(err) {
			return nil
		}
		return err
	}
	if c.Read != nil && (resp.Status == http.StatusAccepted || len(c.States.Pending) > 0 && len(c.Identity) > 0) {
		return c.waitUntilGone(ctx, state)
	}
	return nil
}

func isInBody(argument api.Argument) bool {
	return argument.In == "body"
}

func (c caller) isGone(ctx context.Context, state any) bool {
	_, err := c.fetch(ctx, state)
	return errors.Is(err, ErrGone)
}
