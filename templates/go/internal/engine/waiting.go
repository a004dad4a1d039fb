package engine

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"providergen.invalid/terraform/internal/client"
	"providergen.invalid/terraform/internal/value"
)

// briefWait is for a read that is unlikely to change, or after which there is something else to try.
const briefWait = 1500 * time.Millisecond

// afterCancel gives a step that has been cancelled, or has timed out, a moment to find its object.
func (c caller) afterCancel(ctx context.Context) (context.Context, context.CancelFunc) {
	return client.Outliving(ctx, 4*briefWait)
}

// lag is how long reads may trail a write.
func (c caller) lag() time.Duration {
	return time.Duration(c.Wire.LagSeconds) * time.Second
}

func (c caller) state(now remoteObject) string {
	return value.Text(value.AtPath(now.decoded, c.States.Attribute))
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
	c.turn.end()
	return c.client.Await(ctx, resp)
}

// isBusy reports whether the server is still working on the object.
func (c caller) isBusy(now remoteObject) bool {
	isAccepted := now.response != nil && now.response.Status == http.StatusAccepted
	return now.decoded != nil && !c.isIn(c.States.Failed, now) && (c.isPending(now) || isAccepted)
}

// untilFinished is the wait for a busy object, during which other steps may write.
func (c caller) untilFinished(now remoteObject) client.Again {
	c.turn.end()
	again := client.Again{Within: client.UntilTimeout}
	if now.response != nil {
		again.Header = now.response.Header
	}
	return again
}

func (c caller) reportedFailure(now remoteObject) error {
	if !c.isIn(c.States.Failed, now) {
		return nil
	}
	return fmt.Errorf("the API reports a failure: %s is %q", c.States.Attribute, c.state(now))
}

// waitUntilReady reads the resource until the server has finished with it, and returns what it last saw.
// It begins with a read that has just been made, if there is one.
func (c caller) waitUntilReady(ctx context.Context, values any, last remoteObject) (remoteObject, error) {
	if c.Read == nil {
		return last, nil
	}
	var err error
	isRead := last.decoded != nil
	stopped := c.client.Poll(ctx, func() client.Again {
		if !isRead {
			var now remoteObject
			if now, err = c.get(ctx, values); now.decoded != nil {
				last = now
			}
		}
		isRead = false
		switch {
		case isAbsent(err):
			return client.Again{Within: c.lag()}
		case err == nil && c.isBusy(last):
			return c.untilFinished(last)
		}
		return client.Again{}
	})
	if stopped != nil {
		return last, c.unfinished(last, stopped)
	}
	return last, cmp.Or(err, c.reportedFailure(last))
}

func (c caller) unfinished(last remoteObject, cause error) error {
	if state := c.state(last); state != "" {
		return fmt.Errorf("%s is still %q: %w", c.States.Attribute, state, cause)
	}
	return fmt.Errorf("the API has not finished: %w", cause)
}
