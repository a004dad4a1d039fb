package client

import (
	"context"
	"errors"
	"net"
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/hashicorp/go-retryablehttp"
)

const (
	// How often a call is repeated after a failure that may pass.
	retries    = 5
	firstPause = 250 * time.Millisecond
)

// Sleep waits before the given attempt, or for as long as the last response asks.
func (c *Client) Sleep(ctx context.Context, attempt int, last *Response) error {
	var header http.Header
	if last != nil {
		header = last.Header
	}
	select {
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-time.After(c.pause(attempt, header)):
		return nil
	}
}

// Waited is how long the usual pauses before this many attempts take together.
func Waited(attempts int) (total time.Duration) {
	for attempt := range attempts {
		total += backoff(firstPause, attempt)
	}
	return total
}

func backoff(first time.Duration, attempt int) time.Duration {
	return min(first<<min(attempt, 10), 40*first)
}

func (c *Client) pause(attempt int, header http.Header) time.Duration {
	if wait, ok := askedWait(header); ok {
		return max(wait, c.Pause)
	}
	return backoff(c.Pause, attempt)
}

// askedWait reads Retry-After, or the reset of a rate limit that has run out.
func askedWait(header http.Header) (time.Duration, bool) {
	texts := []string{header.Get("Retry-After")}
	for _, prefix := range []string{"RateLimit-", "X-RateLimit-", "X-Rate-Limit-"} {
		if header.Get(prefix+"Remaining") == "0" {
			texts = append(texts, header.Get(prefix+"Reset"))
		}
	}
	for _, text := range texts {
		if number, err := strconv.ParseFloat(text, 64); err == nil {
			// A reset is given as seconds from now, or as seconds or milliseconds since 1970.
			switch {
			case number > 1e12:
				return time.Until(time.UnixMilli(int64(number))), true
			case number > 1e9:
				return time.Until(time.UnixMilli(int64(number * 1000))), true
			}
			return time.Duration(number * float64(time.Second)), true
		}
		if when, err := http.ParseTime(text); err == nil {
			return time.Until(when), true
		}
		if when, err := time.Parse(time.RFC3339, text); err == nil {
			return time.Until(when), true
		}
	}
	return 0, false
}

// isPostponed reports whether the API did nothing, and wants the same call later.
func (c *Client) isPostponed(failed *Error) bool {
	if failed.redirected {
		return false
	}
	_, isTimed := askedWait(failed.header)
	// Any answer may carry a rate limit's headers, but only these are sent because of one.
	isLimited := isTimed && (failed.Status == http.StatusForbidden || failed.Status == http.StatusTooManyRequests)
	isBusy := failed.header.Get("Retry-After") != "" && (failed.Status == http.StatusConflict || failed.Status == http.StatusLocked)
	return isLimited || isBusy || slices.ContainsFunc(c.wire.Retry, failed.Matches)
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
	if errors.As(cut, new(*http.MaxBytesError)) {
		return false
	}
	if resp.StatusCode == http.StatusTooManyRequests {
		// After a redirect, the answer is not to the request that would be repeated.
		_, isTimed := askedWait(resp.Header)
		return resp.Request.Method == r.Method && !isTimed
	}
	return r.Repeatable && (cut != nil || resp.StatusCode >= 500 && resp.StatusCode != http.StatusNotImplemented)
}

func neverLeft(err error) bool {
	var failed *net.OpError
	return errors.As(err, new(unsent)) || errors.As(err, &failed) && failed.Op == "dial"
}
