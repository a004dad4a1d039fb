package engine

import (
	"context"
	"errors"
	"net/http"
	"slices"

	"providergen.invalid/terraform/internal/api"
	"providergen.invalid/terraform/internal/client"
	"providergen.invalid/terraform/internal/value"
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
	values := state
	for _, argument := range c.Delete.Arguments {
		// The server's value comes first, as it may be a version.
		keys := value.Steps(argument.Attribute)
		if v := value.At(now.decoded, keys...); isInBody(argument) && !value.IsBlank(v) {
			values = value.With(values, keys, v)
		}
	}
	r, err := c.request(ctx, api.Delete, c.Delete, values, nil)
	if err != nil {
		return err
	}
	ifMatch(c.Delete, r, now)
	resp, err := c.client.Do(ctx, r)
	if err != nil && c.Read == nil {
		err = c.asGone(ctx, err, state)
	}
	// Some APIs refuse to delete what they have deleted already. The read has the last word, since
	// a 404 may only mean that there is no such delete.
	if errors.Is(err, ErrGone) || err != nil && c.Read != nil && c.isGone(ctx, state) {
		return nil
	}
	if err != nil {
		return err
	}
	if job, err := c.await(ctx, "delete", resp, state); client.IsGone(err) {
		return nil
	} else if job != nil || err != nil {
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
