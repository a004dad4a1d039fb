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
	"sync"
	"sync/atomic"
	"time"

	"providergen.invalid/terraform/internal/client"
	"providergen.invalid/terraform/internal/value"
)

// The most that is kept of one response. The engine still gets all of it.
const longestKept = 4 << 20

// exchange is one call. Body is the response's, as JSON if it is that and else as text.
type exchange struct {
	Method   string `json:"method"`
	Path     string `json:"path"`
	Status   int    `json:"status"`
	Body     any    `json:"body"`
	Location string `json:"location"`

	text []byte
}

// gate is the only way to the network. It keeps calls to one origin, bounds their number and
// their rate, and notes them. Several steps may pass through it at once.
type gate struct {
	next         http.RoundTripper
	endpoint     *url.URL
	interval     time.Duration
	hasConnected atomic.Bool

	// queue lets just one call that is not urgent wait for its time, so that an urgent one waits behind no more.
	queue    sync.Mutex
	lock     sync.Mutex
	nextCall time.Time
	running  map[*step]bool
}

// step holds the calls of one request.
type step struct {
	allowed   int
	isUrgent  bool
	stop      context.CancelCauseFunc
	exchanges []exchange
}

// stepKey marks a step's own calls. A request for a token has no such mark, and is not noted.
type stepKey struct{}

// errUnreachable is the failure of the first connection. Nothing has been sent then.
type errUnreachable struct{ error }

func newGate(endpoint string, rate float64) (*gate, error) {
	parsed, err := url.Parse(endpoint)
	interval := time.Duration(float64(time.Second) / rate)
	return &gate{endpoint: parsed, interval: interval, running: map[*step]bool{}}, err
}

// open begins a step, which close ends.
func (g *gate) open(ctx context.Context, calls int, isUrgent bool) (context.Context, *step) {
	s := &step{allowed: calls, isUrgent: isUrgent, exchanges: []exchange{}}
	ctx, s.stop = context.WithCancelCause(context.WithValue(ctx, stepKey{}, s))
	g.lock.Lock()
	defer g.lock.Unlock()
	g.running[s] = true
	return ctx, s
}

// close returns the step's calls. A refusal may quote a credential, so those are redacted.
func (g *gate) close(s *step, redact func(string) string) []exchange {
	s.stop(nil)
	g.lock.Lock()
	delete(g.running, s)
	g.lock.Unlock()
	for i, call := range s.exchanges {
		text := string(call.text)
		if call.Status/100 != 2 {
			text = redact(text)
		}
		body, err := value.Parse([]byte(text))
		if err != nil {
			body = text
		}
		s.exchanges[i].Body = body
	}
	return s.exchanges
}

// refuse ends the step, since the client would take an error alone for one that may pass. If the
// call is no step's own, it ends them all.
func (g *gate) refuse(own *step, err error) (*http.Response, error) {
	g.lock.Lock()
	defer g.lock.Unlock()
	for s := range g.running {
		if own == nil || s == own {
			s.stop(err)
		}
	}
	return nil, err
}

func (g *gate) RoundTrip(r *http.Request) (*http.Response, error) {
	s, _ := r.Context().Value(stepKey{}).(*step)
	if !client.SameOrigin(r.URL, g.endpoint) {
		return g.refuse(s, fmt.Errorf("%s://%s is not the --endpoint, so it was not called", r.URL.Scheme, r.URL.Host))
	}
	g.keepToRate(s == nil || s.isUrgent)
	if s == nil {
		return g.send(r)
	}
	if len(s.exchanges) >= s.allowed {
		return g.refuse(s, errors.New("the limit on calls is reached"))
	}
	noted := exchange{Method: r.Method, Path: r.URL.EscapedPath()}
	resp, err := g.send(r)
	if err == nil {
		noted.Status, noted.Location = resp.StatusCode, resp.Header.Get("Location")
		// A body that was cut short fails again when the engine reads on.
		noted.text, _ = io.ReadAll(io.LimitReader(resp.Body, longestKept))
		resp.Body = struct {
			io.Reader
			io.Closer
		}{io.MultiReader(bytes.NewReader(noted.text), resp.Body), resp.Body}
	}
	s.exchanges = append(s.exchanges, noted)
	return resp, err
}

func (g *gate) keepToRate(isUrgent bool) {
	if !isUrgent {
		g.queue.Lock()
		defer g.queue.Unlock()
	}
	g.lock.Lock()
	wait := max(time.Until(g.nextCall), 0)
	g.nextCall = time.Now().Add(wait + g.interval)
	g.lock.Unlock()
	time.Sleep(wait)
}

func (g *gate) send(r *http.Request) (*http.Response, error) {
	trace := &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { g.hasConnected.Store(true) }}
	resp, err := g.next.RoundTrip(r.WithContext(httptrace.WithClientTrace(r.Context(), trace)))
	if err != nil && !g.hasConnected.Load() {
		return g.refuse(nil, errUnreachable{err})
	}
	return resp, err
}
