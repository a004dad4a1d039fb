// Package client calls the API. It talks only to the origins that the provider is configured with,
// so credentials can go nowhere else.
package client

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/hashicorp/go-cleanhttp"

	"providergen.invalid/terraform/internal/api"
)

// Client is safe for concurrent use.
type Client struct {
	// Pause is the first wait of a retry or a poll. Later ones double.
	Pause time.Duration

	endpoint *url.URL
	servers  func(string) (string, error)
	// others holds as keys the origins of the further servers that have been called.
	others    *sync.Map
	http      *http.Client
	signer    *signer
	userAgent string
	secrets   []string
	// grace is how long a call that is under way outlives its step.
	grace time.Duration
	// findSecrets returns those in a refusal's body.
	findSecrets func(body any) []string
	log         Log
	wire        api.Wire
}

// Log is told of each call. The status is 0 if there was no answer.
type Log func(ctx context.Context, call string, status int)

// Options is what New needs.
type Options struct {
	Endpoint, UserAgent string
	Credentials         []Credential
	Log                 Log
	// Servers maps each server that an operation names to its URL, or to the reason why it has none.
	Servers func(server string) (string, error)
	// Headers go with every call.
	Headers map[string]string
	// TLS is nil for the system's settings.
	TLS *tls.Config
	// Wrap may put a transport between the client, with its credentials added, and the network.
	Wrap func(http.RoundTripper) http.RoundTripper
}

// New makes no call.
func New(o Options) (*Client, error) {
	endpoint, err := parseEndpoint(o.Endpoint)
	if err != nil {
		return nil, err
	}
	c := &Client{
		Pause: firstPause, endpoint: endpoint, servers: o.Servers, others: &sync.Map{},
		userAgent: o.UserAgent, log: o.Log,
	}
	pooled := cleanhttp.DefaultPooledTransport()
	pooled.TLSClientConfig = o.TLS
	var transport http.RoundTripper = pooled
	if o.Wrap != nil {
		transport = o.Wrap(transport)
	}
	for _, credential := range o.Credentials {
		c.secrets = append(c.secrets, credential.secrets()...)
	}
	c.secrets = slices.AppendSeq(c.secrets, maps.Values(o.Headers))
	c.signer = newSigner(transport, o)
	c.http = &http.Client{Transport: c.signer, CheckRedirect: checkRedirect}
	return c, nil
}

func parseEndpoint(text string) (*url.URL, error) {
	endpoint, err := url.Parse(strings.TrimRight(strings.TrimSpace(text), "/"))
	if err != nil || endpoint.Host == "" || endpoint.Scheme != "http" && endpoint.Scheme != "https" {
		return nil, errors.New("the endpoint must be a URL that starts with https:// or http://")
	}
	return endpoint, nil
}

// base is the URL that a request's path goes below.
func (c *Client) base(server string) (*url.URL, error) {
	if server == "" || c.servers == nil {
		return c.endpoint, nil
	}
	text, err := c.servers(server)
	if err != nil {
		return nil, err
	}
	other, err := parseEndpoint(text)
	if err == nil {
		c.others.Store(origin(other), nil)
	}
	return other, err
}

// Hiding returns a client that also keeps these secrets out of its errors and logs.
func (c *Client) Hiding(secrets ...string) *Client {
	hiding := *c
	hiding.secrets = slices.Concat(c.secrets, secrets)
	return &hiding
}

// Hide adds to the secrets of a client that Hiding returned, and that only one step uses.
func (c *Client) Hide(secrets ...string) {
	for _, secret := range secrets {
		if !slices.Contains(c.secrets, secret) {
			c.secrets = append(c.secrets, secret)
		}
	}
}

// FindingSecrets returns a client for one step, which hides what find takes from each refusal's body.
func (c *Client) FindingSecrets(find func(body any) []string) *Client {
	finding := c.Hiding()
	finding.findSecrets = find
	return finding
}

// Finishing returns a client that waits this long for the answer to a call after its step is cancelled.
func (c *Client) Finishing(grace time.Duration) *Client {
	finishing := c.Hiding()
	finishing.grace = grace
	return finishing
}

// For returns a client that follows one resource's settings.
func (c *Client) For(wire api.Wire) *Client {
	following := *c
	following.wire = wire
	return &following
}

// Get fetches a URL that a response gave.
func (c *Client) Get(ctx context.Context, target *url.URL) (*Response, error) {
	if !c.Serves(target) {
		return nil, fmt.Errorf("the API points to %s://%s, which is not the endpoint, so it was not called",
			target.Scheme, target.Host)
	}
	return c.send(ctx, &Request{Method: http.MethodGet, Repeatable: true}, target)
}

// Serves reports whether a URL has the origin of the endpoint, or of an operation's own server.
func (c *Client) Serves(target *url.URL) bool {
	_, isOther := c.others.Load(origin(target))
	return isOther || SameOrigin(c.endpoint, target)
}

// SameOrigin compares scheme, host and port.
func SameOrigin(a, b *url.URL) bool {
	return origin(a) == origin(b)
}

func origin(u *url.URL) [3]string {
	port := cmp.Or(u.Port(), map[string]string{"http": "80", "https": "443"}[u.Scheme])
	return [3]string{u.Scheme, strings.ToLower(u.Hostname()), port}
}

type refusal string

func (r refusal) Error() string { return string(r) }

func checkRedirect(next *http.Request, via []*http.Request) error {
	switch {
	case !SameOrigin(next.URL, via[0].URL):
		return refusal(fmt.Sprintf("the API redirects to %s://%s, which is not the endpoint, so it was not followed",
			next.URL.Scheme, next.URL.Host))
	case next.Method != via[0].Method && next.Response.StatusCode != http.StatusSeeOther:
		return refusal("the API redirects in a way that would turn the request into a GET; check the endpoint")
	case len(via) > 10:
		return refusal("the API redirects in a loop")
	}
	return nil
}
