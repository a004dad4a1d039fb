package engine

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"providergen.invalid/terraform/internal/client"
	"providergen.invalid/terraform/internal/value"
)

// mayLag reports whether reads may still trail a write. Unless the API has said that the write took
// effect, it may as well have been ignored, and is not waited for as long.
func (c caller) mayLag(attempt int, isConfirmed bool) bool {
	lag := time.Duration(c.Wire.LagSeconds) * time.Second
	if !isConfirmed {
		lag /= 8
	}
	return client.Waited(attempt) < lag
}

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

// await follows any job that a step's response names. It returns the job's last answer, or nil.
func (c caller) await(ctx context.Context, step string, resp *client.Response, values any) (*client.Response, error) {
	if job := c.Wire.Job; resp.Monitor == nil && slices.Contains(job.Steps, step) {
		resp.Monitor = resp.LinkIn(value.Follow(resp.Body, job.Link))
		if id := value.Text(value.Follow(resp.Body, job.ID)); resp.Monitor == nil && id != "" && c.Job != nil {
			read := *c.Job
			read.Arguments = slices.Clone(read.Arguments)
			// The argument that nothing fills is the job's own.
			for i, argument := range read.Arguments {
				if argument.Attribute == "" && argument.Value == "" {
					read.Arguments[i].Value = id
				}
			}
			r, err := c.addressed(&read, values)
			if err == nil {
				resp.Monitor, err = c.client.URL(r)
			}
			if err != nil {
				return nil, err
			}
		}
	}
	if !c.hasJob(resp) {
		return nil, nil
	}
	return c.client.Await(ctx, resp)
}

// waitUntilReady reads the resource until the server has finished with it, and returns what it last saw.
func (c caller) waitUntilReady(ctx context.Context, values any, started *client.Response, isNew bool) (last remoteObject, err error) {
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
		case (errors.Is(err, ErrGone) || client.IsGone(err)) && last.decoded == nil && c.mayLag(attempt, isNew):
		case errors.Is(err, ErrGone) && isNew:
			return last, fmt.Errorf("%w\n\nThe API created it, and does not show it. In providergen's config, id_from says where a create gives the id, "+
				"aliases which field a path takes, and lag_seconds how long a read may trail a write", err)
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
		case c.States.Attribute != "" && len(c.States.Gone) == 0 && !c.mayLag(attempt, false) && !c.isIn(c.States.Pending, now) && !c.isIn(c.States.Ready, now):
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
