package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"

	"providergen.invalid/terraform/internal/value"
)

// Job returns where the progress of an unfinished call is reported, or nil.
func (r *Response) Job() *url.URL {
	if r.Monitor != nil || r.Status != http.StatusAccepted {
		return r.Monitor
	}
	return r.Link(r.Header.Get("Location"))
}

func (c *Client) monitorOf(r *Response) *url.URL {
	for _, name := range c.wire.Job.Headers {
		if monitor := r.Link(r.Header.Get(name)); monitor != nil {
			return monitor
		}
	}
	return nil
}

// Await polls the job that a call started, and returns the last answer even if the job failed.
func (c *Client) Await(ctx context.Context, started *Response) (last *Response, err error) {
	job := started.Job()
	stopped := c.Poll(ctx, func() Again {
		if last == nil {
			// The first pause is the one that the call itself asks for.
			last = started
			return Again{UntilTimeout, started.Header}
		}
		var resp *Response
		if resp, err = c.Get(ctx, job); err != nil {
			return Again{}
		}
		last = resp
		// A redirect leads to the result, whose status is its own.
		if err = resp.Malformed; err != nil || resp.URL.Path != job.Path {
			return Again{}
		}
		var isRunning bool
		if isRunning, err = c.isRunning(started, resp); !isRunning {
			return Again{}
		}
		if resp.Status == http.StatusAccepted {
			job = cmp.Or(resp.Job(), job)
		}
		return Again{UntilTimeout, resp.Header}
	})
	if stopped != nil {
		return last, fmt.Errorf("the operation has not finished (its status is %q, and job in providergen's config "+
			"says what each status means): %w", c.Quote(c.JobStatus(last)), stopped)
	}
	return last, err
}

// ErrJobFailed is wrapped by the error of a job that has ended without success.
var ErrJobFailed = errors.New("the operation ended")

func (c *Client) isRunning(started, job *Response) (bool, error) {
	words := c.wire.Job
	status, reason := c.JobStatus(job), value.Find(job.Body, words.Error...)
	switch {
	case value.IsAmong(status, words.Failed), status == true && value.Members(reason) != nil:
		why := cmp.Or(c.Quote(reason), "the API gives no reason")
		return false, fmt.Errorf("%w as %q: %s", ErrJobFailed, c.Quote(status), why)
	case value.IsAmong(status, words.Ready):
		return false, nil
	}
	isMonitored := status != nil && started.Monitor != nil && len(words.Ready) > 0
	return job.Status == http.StatusAccepted || value.IsAmong(status, words.Pending) || isMonitored, nil
}

// JobStatus is nil if a response is not a job's.
func (c *Client) JobStatus(resp *Response) any {
	for _, name := range c.wire.Job.Status {
		if status := value.Follow(resp.Body, name); status != "" && status != nil && value.Members(status) == nil {
			return status
		}
	}
	return nil
}
