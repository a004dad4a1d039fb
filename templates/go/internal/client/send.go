package client

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"net/url"
	"time"

	"github.com/hashicorp/go-retryablehttp"

	"providergen.invalid/terraform/internal/value"
)

const (
	retries = 5
	// The most that is read of a response.
	bodyLimit = 256 << 20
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
}

// Link resolves a reference that the response holds, or returns nil.
func (r *Response) Link(reference string) *url.URL {
	target, err := r.URL.Parse(reference)
	if err != nil || reference == "" {
		return nil
	}
	return target
}

// Do makes the call, with retries. Any status but 2xx is an [*Error].
func (c *Client) Do(ctx context.Context, r *Request) (*Response, error) {
	base := *c.endpoint
	base.RawQuery = ""
	target, err := url.Parse(base.String() + r.Path)
	if err != nil || !c.Serves(target) {
		return nil, fmt.Errorf("%q is not a path below the endpoint", c.redact(r.Path))
	}
	target.RawQuery = joinQuery(c.endpoint.RawQuery, target.RawQuery, r.Query.Encode())
	return c.send(ctx, r, target)
}

func (c *Client) send(ctx context.Context, r *Request, target *url.URL) (*Response, error) {
	call := c.redact(r.Method + " " + target.EscapedPath())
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
				text, cut = io.ReadAll(http.MaxBytesReader(nil, resp.Body, bodyLimit))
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

	answer := &Response{Status: resp.StatusCode, Header: resp.Header, URL: resp.Request.URL}
	if cut == nil && len(bytes.TrimSpace(text)) > 0 {
		answer.Body, cut = value.Parse(text)
	}
	if resp.StatusCode/100 != 2 {
		return nil, c.refused(call, answer, text, resp.Request.Method != r.Method)
	}
	if cut != nil {
		answer.Malformed = fmt.Errorf("%s: the response (%s) is not valid JSON: %w", call, resp.Status, cut)
	}
	return answer, nil
}

func isWorthRepeating(r *Request, resp *http.Response, err, cut error) bool {
	if err != nil {
		if errors.As(err, new(refusal)) || errors.As(err, new(unsent)) {
			return false
		}
		// The library knows which failures, such as a bad certificate, will not pass.
		mayPass, _ := retryablehttp.DefaultRetryPolicy(context.Background(), nil, err)
		return mayPass && (r.Repeatable || neverLeft(err))
	}
	// After a redirect, the answer is not to the request that would be repeated.
	if resp.StatusCode == http.StatusTooManyRequests && resp.Request.Method == r.Method {
		return true
	}
	return r.Repeatable && (cut != nil || resp.StatusCode >= 500 && resp.StatusCode != http.StatusNotImplemented)
}

func neverLeft(err error) bool {
	var failed *net.OpError
	return errors.As(err, new(unsent)) || errors.As(err, &failed) && failed.Op == "dial"
}
