// Package client calls the API. It talks to one origin only, so credentials can go nowhere else.
package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/hashicorp/go-cleanhttp"
)

// Client is safe for concurrent use.
type Client struct {
	// Pause is the first wait of a retry or a poll. Later ones double.
	Pause time.Duration

	endpoint  *url.URL
	http      *http.Client
	signer    *signer
	userAgent string
	secrets   []string
	log       Log
}

// Log is told of each call. The status is 0 if there was no answer.
type Log func(ctx context.Context, call string, status int)

// Options is what New needs.
type Options struct {
	Endpoint, UserAgent string
	Credentials         []Credential
	Log                 Log
	// Wrap may put a transport between the client, with its credentials added, and the network.
	Wrap func(http.RoundTripper) http.RoundTripper
}

// New makes no call.
func New(o Options) (*Client, error) {
	endpoint, err := url.Parse(strings.TrimRight(strings.TrimSpace(o.Endpoint), "/"))
	if err != nil || endpoint.Host == "" || endpoint.Scheme != "http" && endpoint.Scheme != "https" {
		return nil, errors.New("the endpoint must be a URL that starts with https:// or http://")
	}
	c := &Client{Pause: 250 * time.Millisecond, endpoint: endpoint, userAgent: o.UserAgent, log: o.Log}
	var transport http.RoundTripper = cleanhttp.DefaultPooledTransport()
	if o.Wrap != nil {
		transport = o.Wrap(transport)
	}
	for _, credential := range o.Credentials {
		c.secrets = append(c.secrets, credential.secrets()...)
	}
	c.signer = newSigner(transport, o.Credentials)
	c.http = &http.Client{Transport: c.signer, CheckRedirect: checkRedirect}
	return c, nil
}

// Hiding returns a client that also keeps these secrets out of its errors and logs.
func (c *Client) Hiding(secrets ...string) *Client {
	hiding := *c
	hiding.secrets = slices.Concat(c.secrets, secrets)
	return &hiding
}

// Get fetches a URL that a response gave.
func (c *Client) Get(ctx context.Context, target *url.URL) (*Response, error) {
	if !c.Serves(target) {
		return nil, fmt.Errorf("the API points to %s://%s, which is not the endpoint, so it was not called", target.Scheme, target.Host)
	}
	return c.send(ctx, &Request{Method: http.MethodGet, Repeatable: true}, target)
}

// Serves reports whether a URL has the endpoint's origin.
func (c *Client) Serves(target *url.URL) bool {
	return SameOrigin(c.endpoint, target)
}

// SameOrigin compares scheme, host and port.
func SameOrigin(a, b *url.URL) bool {
	port := func(u *url.URL) string {
		return cmp.Or(u.Port(), map[string]string{"http": "80", "https": "443"}[u.Scheme])
	}
	return a.Scheme == b.Scheme && strings.EqualFold(a.Hostname(), b.Hostname()) && port(a) == port(b)
}

type refusal string

func (r refusal) Error() string { return string(r) }

func checkRedirect(next *http.Request, via []*http.Request) error {
	switch {
	case !SameOrigin(next.URL, via[0].URL):
		return refusal(fmt.Sprintf("the API redirects to %s://%s, which is not the endpoint, so it was not followed", next.URL.Scheme, next.URL.Host))
	case next.Method != via[0].Method && next.Response.StatusCode != http.StatusSeeOther:
		return refusal("the API redirects in a way that would turn the request into a GET; check the endpoint")
	case len(via) > 10:
		return refusal("the API redirects in a loop")
	}
	return nil
}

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

func (c *Client) pause(attempt int, header http.Header) time.Duration {
	after := header.Get("Retry-After")
	if seconds, err := time.ParseDuration(after + "s"); err == nil {
		return max(seconds, c.Pause)
	}
	if when, err := http.ParseTime(after); err == nil {
		return max(time.Until(when), c.Pause)
	}
	return min(c.Pause<<min(attempt, 10), 40*c.Pause)
}
