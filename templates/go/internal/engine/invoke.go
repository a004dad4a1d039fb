package engine

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"providergen.invalid/terraform/internal/client"
)

// Invoke runs an action, whose call is its description's Create, and follows any job that it starts.
func (c Connection) Invoke(ctx context.Context, r Resource, config any, progress func(string)) (Result, error) {
	return c.run(r, Result{}, []any{config}, func(c caller) error {
		sent, _, err := c.withFiles(c.Propose(config, nil, Memory{}), nil)
		if err != nil {
			return err
		}
		if err := c.takeTurn(ctx, c.Create, sent, ""); err != nil {
			return err
		}
		resp, err := c.sendAction(ctx, sent)
		if err != nil {
			return c.blameDefault(err, config)
		}
		progress(fmt.Sprintf("The API answered %d %s", resp.Status, http.StatusText(resp.Status)))
		job, err := c.await(ctx, "create", resp, sent)
		switch {
		case errors.Is(err, client.ErrJobFailed):
			return err
		case err != nil:
			return fmt.Errorf("%w\n\nThe API has accepted the action, which may still be running", err)
		case job != nil:
			progress("The job has finished")
		case resp.Status == http.StatusAccepted:
			c.warn("The action may not have finished", "The API accepted %s, and named no job to wait for.", c.Name)
		}
		return nil
	})
}

// sendAction repeats a call that got no clear answer only if the API can recognise the repeat.
func (c caller) sendAction(ctx context.Context, sent any) (*client.Response, error) {
	r, err := c.createRequest(ctx, sent)
	if err != nil {
		return nil, err
	}
	r.Repeatable = c.Create.IdempotencyKey != ""
	resp, err := c.client.Finishing(graceAfterCancel).Do(ctx, r)
	if client.AsError(err).MayHaveHappened {
		return nil, fmt.Errorf("%w\n\nThe API may have run the action all the same. "+
			"Check before you invoke it again", err)
	}
	return resp, err
}
