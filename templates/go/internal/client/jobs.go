package client

import (
	"cmp"
	"context"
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
func (c *Client) Await(ctx context.Context, started *Response) (*Response, error) {
	words, job, last := c.wire.Job, started.Job(), started
	for attempt := 0; ; attempt++ {
		if err := c.Sleep(ctx, attempt, last); err != nil {
			return last, fmt.Errorf("the operation has not finished (its status is %q, and job in providergen's config "+
				"says what each status means): %w", c.Quote(c.JobStatus(last)), err)
		}
		resp, err := c.Get(ctx, job)
		if err != nil {
			return last, err
		}
		last = resp
		if resp.Malformed != nil {
			return last, resp.Malformed
		}
		status, reason := c.JobStatus(resp), value.Find(resp.Body, words.Error...)
		switch {
		case resp.URL.Path != job.Path:
			// A redirect leads to the result, whose status is its own.
			return last, nil
		case value.IsAmong(status, words.Failed), status == true && value.Members(reason) != nil:
			return last, fmt.Errorf("the operation ended as %q: %s", c.Quote(status), cmp.Or(c.Quote(reason), "the API gives no reason"))
		case value.IsAmong(status, words.Ready):
			return last, nil
		case resp.Status == http.StatusAccepted:
			job = cmp.Or(resp.Job(), job)
		case value.IsAmong(status, words.Pending) || status != nil && started.Monitor != nil:
		default:
			return last, nil
		}
	}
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
