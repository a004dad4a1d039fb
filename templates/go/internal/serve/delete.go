package serve

import (
	"context"
	"errors"
	"net/http"

	"providergen.invalid/terraform/internal/api"
	"providergen.invalid/terraform/internal/client"
	"providergen.invalid/terraform/internal/value"
)

func (c calls) delete(ctx context.Context, state any) error {
	var now held
	if c.Delete.IfMatch && c.Read != nil {
		var err error
		if now, err = c.fetch(ctx, state); errors.Is(err, errGone) {
			return nil
		} else if err != nil && now.decoded == nil {
			return err
		}
	}
	r, err := c.request(ctx, api.Delete, c.Delete, state, value.Object{})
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
		return c.vanish(ctx, state)
	}
	return nil
}

func (c calls) isGone(ctx context.Context, state any) bool {
	_, err := c.fetch(ctx, state)
	return errors.Is(err, errGone)
}
