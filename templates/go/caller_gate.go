package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"sync/atomic"
	"time"

	"providergen.invalid/terraform/internal/client"
	"providergen.invalid/terraform/internal/value"
)

// The most that is kept of one response. The engine still gets all of it.
const longestKept = 4 << 20

// exchange is one call. Body is the response's, as JSON if it is that and else as text.
type exchange struct {
	Method string `json:"method"`
	Path   string `json:"path"`
	Status int    `json:"status"`
	Body   any    `json:"body"`

	text []byte
}

// gate is the only way to the network. It keeps calls to one origin, bounds their number and
// their rate, and notes them.
type gate struct {
	next     http.RoundTripper
	endpoint *url.URL
	interval time.Duration
	last     time.Time

	hasConnected atomic.Bool
	// unreachable is why the first connection failed. Nothing has been sent then.
	unreachable string

	allowed   int
	stop      context.CancelCauseFunc
	exchanges []exchange
}

// ofStep marks a step's own calls. A request for a token has no such mark, and is not noted.
type ofStep struct{}

func newGate(endpoint string, rate float64) (*gate, error) {
	parsed, err := url.Parse(endpoint)
	return &gate{endpoint: parsed, interval: time.Duration(float64(time.Second) / rate)}, err
}

// open begins a step.
func (g *gate) open(ctx context.Context, calls int, limit time.Duration) (context.Context, context.CancelFunc) {
	ctx, g.stop = context.WithCancelCause(context.WithValue(ctx, ofStep{}, true))
	g.allowed, g.exchanges = calls, []exchange{}
	ctx, cancel := context.WithTimeout(ctx, limit)
	return ctx, func() { cancel(); g.stop(nil) }
}

// refuse ends the step, since the client would take an error alone for one that may pass.
func (g *gate) refuse(err error) (*http.Response, error) {
	g.stop(err)
	return nil, err
}

func (g *gate) RoundTrip(r *http.Request) (*http.Response, error) {
	if !client.SameOrigin(r.URL, g.endpoint) {
		return g.refuse(fmt.Errorf("%s://%s is not the --endpoint, so it was not called", r.URL.Scheme, r.URL.Host))
	}
	time.Sleep(time.Until(g.last.Add(g.interval)))
	g.last = time.Now()
	if r.Context().Value(ofStep{}) == nil {
		return g.send(r)
	}
	if len(g.exchanges) >= g.allowed {
		return g.refuse(errors.New("the limit on calls is reached"))
	}
	noted := exchange{Method: r.Method, Path: r.URL.EscapedPath()}
	resp, err := g.send(r)
	if err == nil {
		noted.Status = resp.StatusCode
		// A body that was cut short fails again when the engine reads on.
		noted.text, _ = io.ReadAll(io.LimitReader(resp.Body, longestKept))
		resp.Body = struct {
			io.Reader
			io.Closer
		}{io.MultiReader(bytes.NewReader(noted.text), resp.Body), resp.Body}
	}
	g.exchanges = append(g.exchanges, noted)
	return resp, err
}

func (g *gate) send(r *http.Request) (*http.Response, error) {
	trace := &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { g.hasConnected.Store(true) }}
	resp, err := g.next.RoundTrip(r.WithContext(httptrace.WithClientTrace(r.Context(), trace)))
	if err != nil && !g.hasConnected.Load() {
		g.unreachable = err.Error()
		return g.refuse(err)
	}
	return resp, err
}

// passed returns the step's calls. A refusal may quote a credential, so those are redacted.
func (g *gate) passed(redact func(string) string) []exchange {
	for i, each := range g.exchanges {
		text := string(each.text)
		if each.Status/100 != 2 {
			text = redact(text)
		}
		body, err := value.Parse([]byte(text))
		if err != nil {
			body = text
		}
		g.exchanges[i].Body = body
	}
	return g.exchanges
}
