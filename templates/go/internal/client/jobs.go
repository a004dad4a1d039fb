package client

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"

	"providergen.invalid/terraform/internal/value"
)

var (
	running   = []string{"accepted", "inprogress", "notstarted", "pending", "processing", "queued", "running", "started", "waiting"}
	succeeded = []string{"complete", "completed", "done", "finished", "succeeded", "success"}
	failed    = []string{"aborted", "canceled", "cancelled", "error", "errored", "failed", "failure"}
)

// Job returns where the progress of an unfinished call is reported, or nil.
func (r *Response) Job() *url.URL {
	if monitor := r.monitor(); monitor != nil || r.Status != http.StatusAccepted {
		return monitor
	}
	return r.Link(r.Header.Get("Location"))
}

func (r *Response) monitor() *url.URL {
	return r.Link(cmp.Or(r.Header.Get("Azure-AsyncOperation"), r.Header.Get("Operation-Location")))
}

// Await polls the job that a call started, and returns the last answer even if the job failed.
func (c *Client) Await(ctx context.Context, started *Response) (*Response, error) {
	job, last := started.Job(), started
	for attempt := 0; ; attempt++ {
		if err := c.Sleep(ctx, attempt, last); err != nil {
			return last, fmt.Errorf("the operation has not finished: %w", err)
		}
		resp, err := c.Get(ctx, job)
		if err != nil {
			return last, err
		}
		last = resp
		if resp.Malformed != nil {
			return last, resp.Malformed
		}
		status := value.Fold(cmp.Or(text(resp.Body, "status"), text(resp.Body, "state")))
		switch {
		case resp.URL.Path != job.Path:
			// A redirect leads to the result, whose status is its own.
			return last, nil
		case slices.Contains(failed, status):
			reason := value.At(resp.Body, "error")
			if reason == nil {
				reason = value.At(resp.Body, "message")
			}
			return last, fmt.Errorf("the operation ended as %q: %s", status, cmp.Or(c.Quote(reason), "the API gives no reason"))
		case slices.Contains(succeeded, status):
			return last, nil
		case resp.Status == http.StatusAccepted:
			job = cmp.Or(resp.Job(), job)
		case slices.Contains(running, status) || status != "" && started.monitor() != nil:
		default:
			return last, nil
		}
	}
}

func text(body any, key string) string {
	found, _ := value.At(body, key).(string)
	return found
}
