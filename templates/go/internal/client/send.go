package client

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"time"

	"github.com/hashicorp/go-retryablehttp"

	"providergen.invalid/terraform/internal/value"
)

// Response is a successful answer.
type Response struct {
	Status int
	Header http.Header
	URL    *url.URL
	// Body is nil if it is empty or malformed.
	Body any
	// Malformed says why a body could not be read. The call succeeded all the same.
	Malformed error
	// Text is the body as it came.
	Text []byte
	// Monitor is the URL of a job that the response names, or nil.
	Monitor *url.URL
}

// Do makes the call, with retries. Any status but 2xx is an [*Error].
func (c *Client) Do(ctx context.Context, r *Request) (*Response, error) {
	target, err := c.URL(r)
	if err != nil {
		return nil, err
	}
	return c.send(ctx, r, target)
}

// send waits out a rate limit or a busy API for as long as the step has.
func (c *Client) send(ctx context.Context, r *Request, target *url.URL) (*Response, error) {
	for attempt := 0; ; attempt++ {
		resp, err := c.exchange(ctx, r, target)
		failed := AsError(err)
		if err == nil || !c.isPostponed(failed) {
			return resp, err
		}
		// The cause is not wrapped, so that a rate limit's 403 is never taken for a missing object.
		if deadline, ok := ctx.Deadline(); ok && c.pause(attempt, failed.header) > time.Until(deadline) {
			return nil, fmt.Errorf("%s\n\nThe step would have timed out before the next try; the resource's timeouts set the limit", err)
		}
		if cause := c.Sleep(ctx, attempt, &Response{Header: failed.header}); cause != nil {
			return nil, fmt.Errorf("%s: %w", err, cause)
		}
	}
}

// byteLimit is the most that is read of a response, or of all the pages of a list.
func (c *Client) byteLimit() int {
	return cmp.Or(c.wire.MaxMegabytes, 128) << 20
}

func (c *Client) tooLarge(call string) error {
	return fmt.Errorf("%s: the API returns more than the limit of %d MB; max_megabytes in providergen's config sets it", call, c.byteLimit()>>20)
}

func (c *Client) exchange(ctx context.Context, r *Request, target *url.URL) (*Response, error) {
	call := c.Redact(r.Method + " " + target.EscapedPath())
	body, mediaType, err := r.encode()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", call, err)
	}
	req, err := retryablehttp.NewRequestWithContext(ctx, r.Method, target.String(), body)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", call, err)
	}
	req.Header.Set("Accept", "application/json, */*;q=0.5")
	req.Header.Set("User-Agent", c.userAgent)
	if mediaType != "" {
		req.Header.Set("Content-Type", mediaType)
	}
	maps.Copy(req.Header, r.Header)

	var text []byte
	var cut error
	retrying := &retryablehttp.Client{
		HTTPClient:   c.http,
		RetryMax:     retries,
		ErrorHandler: retryablehttp.PassthroughErrorHandler,
		CheckRetry: func(ctx context.Context, resp *http.Response, err error) (bool, error) {
			status := 0
			if err == nil {
				status = resp.StatusCode
				text, cut = io.ReadAll(http.MaxBytesReader(nil, resp.Body, int64(c.byteLimit())))
			}
			if c.log != nil {
				c.log(ctx, call, status)
			}
			return ctx.Err() == nil && isWorthRepeating(r, resp, err, cut), nil
		},
		Backoff: func(_, _ time.Duration, attempt int, resp *http.Response) time.Duration {
			if resp == nil {
				return c.pause(attempt, nil)
			}
			return c.pause(attempt, resp.Header)
		},
	}
	resp, err := retrying.Do(req)
	if err != nil {
		return nil, c.unanswered(ctx, call, err)
	}
	defer resp.Body.Close()

	answer := &Response{Status: resp.StatusCode, Header: resp.Header, URL: resp.Request.URL, Text: text}
	if cut == nil && len(bytes.TrimSpace(text)) > 0 {
		answer.Body, cut = value.Parse(text)
	}
	if resp.StatusCode/100 != 2 || c.failureIn(answer.Body) != "" {
		return nil, c.refused(call, answer, text, resp.Request.Method != r.Method)
	}
	answer.Monitor = c.monitorOf(answer)
	if errors.As(cut, new(*http.MaxBytesError)) {
		answer.Malformed, answer.Text = c.tooLarge(call), nil
	} else if cut != nil {
		answer.Malformed = fmt.Errorf("%s: the response (%s) is not valid JSON: %w", call, resp.Status, cut)
	}
	return answer, nil
}
