package engine

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"providergen.invalid/terraform/internal/client"
	"providergen.invalid/terraform/internal/value"
)

// How many reads may miss a resource that the API has said exists.
const patience = 4

func (c caller) state(now remoteObject) string {
	return value.Text(value.At(now.decoded, value.Steps(c.States.Attribute)...))
}

func (c caller) isIn(states []string, now remoteObject) bool {
	return slices.ContainsFunc(states, func(state string) bool { return strings.EqualFold(state, c.state(now)) })
}

func (c caller) isPending(now remoteObject) bool {
	if len(c.States.Pending) == 0 && len(c.States.Ready) > 0 {
		return !c.isIn(c.States.Ready, now)
	}
	return c.isIn(c.States.Pending, now)
}

// hasJob reports whether a call is unfinished, and reports its progress somewhere that can be polled.
func (c caller) hasJob(resp *client.Response) bool {
	job := resp.Job()
	if job == nil || c.Read != nil && !c.client.Serves(job) {
		return false
	}
	// The resource's own URL is no job, unless a query makes it one.
	return c.Read == nil || job.RawQuery != "" || identityFromURL(c.Description, job) == nil
}

// waitUntilReady reads the resource until the server has finished with it, and returns what it last saw.
func (c caller) waitUntilReady(ctx context.Context, values any, started *client.Response) (last remoteObject, err error) {
	if c.Read == nil {
		return last, nil
	}
	accepted := started != nil && started.Status == http.StatusAccepted && !c.hasJob(started)
	for attempt := 0; ; attempt++ {
		now, err := c.fetch(ctx, values)
		if now.decoded != nil {
			last = now
		}
		switch {
		case client.IsGone(err) && last.decoded == nil && accepted:
		case errors.Is(err, ErrGone) && last.decoded == nil && attempt < patience:
		case err != nil:
			return last, err
		case c.isIn(c.States.Failed, now):
			return last, fmt.Errorf("the API reports a failure: %s is %q", c.States.Attribute, c.state(now))
		case !c.isPending(now) && (now.response == nil || now.response.Status != http.StatusAccepted):
			return last, nil
		}
		if err := c.client.Sleep(ctx, attempt, now.response); err != nil {
			return last, c.unfinished(last, err)
		}
	}
}

// waitUntilGone reads the resource until it has gone. One that had failed already may stay so for a while.
func (c caller) waitUntilGone(ctx context.Context, values any) error {
	hadFailed := c.isIn(c.States.Failed, remoteObject{decoded: values})
	for attempt := 0; ; attempt++ {
		now, err := c.fetch(ctx, values)
		switch {
		case errors.Is(err, ErrGone):
			return nil
		case err != nil && now.decoded == nil:
			return err
		case c.isIn(c.States.Failed, now) && !hadFailed:
			return fmt.Errorf("the API reports a failure: %s is %q", c.States.Attribute, c.state(now))
		case c.States.Attribute != "" && len(c.States.Gone) == 0 && attempt >= patience && !c.isIn(c.States.Pending, now) && !c.isIn(c.States.Ready, now):
			// It lingers in a state that has no stated meaning.
			return nil
		}
		if err := c.client.Sleep(ctx, attempt, now.response); err != nil {
			return c.unfinished(now, err)
		}
	}
}

func (c caller) unfinished(last remoteObject, cause error) error {
	if state := c.state(last); state != "" {
		return fmt.Errorf("%s is still %q: %w", c.States.Attribute, state, cause)
	}
	return fmt.Errorf("the API has not finished: %w", cause)
}
