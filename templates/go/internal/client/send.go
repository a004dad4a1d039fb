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
	"net/http/httptrace"
	"net/url"
	"sync/atomic"
	"time"

	"providergen.invalid/terraform/internal/value"
)

const (
	// An outage gets five more tries.
	outageWait = 7 * time.Second
	// A rate limit's window is seldom longer than a minute.
	throttleWait = 2 * time.Minute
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
	// IsRedirected says that this answers the GET to which a 303 led, and not the request itself.
	IsRedirected bool
}

// Do makes the call, with retries. Any status but 2xx is an [*Error].
func (c *Client) Do(ctx context.Context, r *Request) (*Response, error) {
	target, err := c.URL(r)
	if err != nil {
		return nil, err
	}
	return c.send(ctx, r, target)
}

// send repeats a call for as long as the meaning of its failure allows.
func (c *Client) send(ctx context.Context, r *Request, target *url.URL) (resp *Response, err error) {
	mayHaveHappened := false
	stopped := c.Poll(ctx, func() Again {
		resp, err = c.exchange(ctx, r, target)
		failed := AsError(err)
		mayHaveHappened = mayHaveHappened || failed.MayHaveHappened
		failed.MayHaveHappened = mayHaveHappened
		switch {
		case failed.Means == Postponed:
			return Again{UntilTimeout, failed.header}
		case failed.Means == Throttled:
			return Again{throttleWait, failed.header}
		case failed.Means == Unsent, r.Repeatable && failed.MayPass():
			return Again{outageWait, failed.header}
		}
		return Again{}
	})
	if stopped != nil {
		return nil, &Error{MayHaveHappened: mayHaveHappened, message: fmt.Sprintf("%s: %s", err, stopped)}
	}
	return resp, err
}

// byteLimit is the most that is read of a response, or of all the pages of a list.
func (c *Client) byteLimit() int {
	return cmp.Or(c.wire.MaxMegabytes, 128) << 20
}

func (c *Client) tooLarge(call string) error {
	return fmt.Errorf("%s: the API returns more than the limit of %d MB; "+
		"max_megabytes in providergen's config sets it", call, c.byteLimit()>>20)
}

// exchange makes the call once.
func (c *Client) exchange(ctx context.Context, r *Request, target *url.URL) (*Response, error) {
	call := c.Redact(r.Method + " " + target.EscapedPath())
	if ctx.Err() != nil {
		return nil, c.unanswered(ctx, call, ctx.Err(), false)
	}
	if c.grace > 0 {
		var cancel context.CancelFunc
		ctx, cancel = Outliving(ctx, c.grace)
		defer cancel()
	}
	var triedToConnect, hasConnected atomic.Bool
	trace := &httptrace.ClientTrace{
		GetConn: func(string) { triedToConnect.Store(true) },
		GotConn: func(httptrace.GotConnInfo) { hasConnected.Store(true) },
	}
	req, err := c.httpRequest(httptrace.WithClientTrace(ctx, trace), r, target)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", call, err)
	}
	resp, err := c.http.Do(req)
	if err != nil {
		c.logCall(ctx, call, 0)
		// A hook's own transport may report neither.
		neverLeft := !hasConnected.Load() && (triedToConnect.Load() || errors.As(err, new(unsent)))
		return nil, c.unanswered(ctx, call, err, !neverLeft)
	}
	defer resp.Body.Close()
	c.logCall(ctx, call, resp.StatusCode)

	if r.SkipsBody && resp.StatusCode/100 == 2 {
		// To finish a short body keeps the connection open.
		_, _ = io.CopyN(io.Discard, resp.Body, 64<<10)
		return &Response{Status: resp.StatusCode, Header: resp.Header, URL: resp.Request.URL}, nil
	}
	text, unread := io.ReadAll(http.MaxBytesReader(nil, resp.Body, int64(c.byteLimit())))
	answer := &Response{Status: resp.StatusCode, Header: resp.Header, URL: resp.Request.URL, Text: text}
	answer.IsRedirected = resp.Request.Method != r.Method
	switch {
	case errors.As(unread, new(*http.MaxBytesError)):
		answer.Malformed, answer.Text = c.tooLarge(call), nil
	case unread != nil && r.Repeatable:
		return nil, c.unanswered(ctx, call, unread, true)
	case unread != nil || len(bytes.TrimSpace(text)) > 0:
		if answer.Body, err = value.Parse(text); cmp.Or(unread, err) != nil {
			answer.Malformed = fmt.Errorf("%s: the response (%s) is not valid JSON: %w",
				call, resp.Status, cmp.Or(unread, err))
		}
	}
	if resp.StatusCode/100 != 2 || c.failureIn(answer.Body) != "" {
		if c.findSecrets != nil {
			c.Hide(c.findSecrets(answer.Body)...)
		}
		return nil, c.refused(call, answer)
	}
	answer.Monitor = c.monitorOf(answer)
	return answer, nil
}

func (c *Client) httpRequest(ctx context.Context, r *Request, target *url.URL) (*http.Request, error) {
	body, err := r.encode()
	if err != nil {
		return nil, err
	}
	req, err := http.NewRequestWithContext(ctx, r.Method, target.String(), http.NoBody)
	if err == nil {
		err = body.attachTo(req)
	}
	if err != nil {
		return nil, err
	}
	req.Header.Set("Accept", "application/json, */*;q=0.5")
	req.Header.Set("User-Agent", c.userAgent)
	if body.mediaType != "" {
		req.Header.Set("Content-Type", body.mediaType)
	}
	maps.Copy(req.Header, r.Header)
	return req, nil
}

func (c *Client) logCall(ctx context.Context, call string, status int) {
	if c.log != nil {
		c.log(ctx, call, status)
	}
}
