package client

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"providergen.invalid/terraform/internal/api"
)

func TestACallWithoutABodyHasNone(t *testing.T) {
	for _, protocol := range []int{1, 2} {
		server := httptest.NewUnstartedServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
			if r.ProtoMajor != protocol || r.ContentLength != 0 || len(r.TransferEncoding) > 0 {
				t.Errorf("%s over %s has the length %d, %v", r.Method, r.Proto, r.ContentLength, r.TransferEncoding)
			}
		}))
		server.EnableHTTP2 = protocol == 2
		server.StartTLS()
		defer server.Close()
		roots := x509.NewCertPool()
		roots.AddCert(server.Certificate())
		c, _ := New(Options{Endpoint: server.URL, TLS: &tls.Config{RootCAs: roots}})
		for _, method := range []string{"GET", "DELETE", "PUT", "POST"} {
			if _, err := c.Do(t.Context(), &Request{Method: method, Path: "/a"}); err != nil {
				t.Error(err)
			}
		}
	}
}

func TestACallWithoutAConnectionCannotHaveHappened(t *testing.T) {
	untrusted, closed := httptest.NewTLSServer(nil), httptest.NewServer(nil)
	defer untrusted.Close()
	closed.Close()
	for endpoint, want := range map[string]Meaning{untrusted.URL: Failed, closed.URL: Unsent} {
		_, err := connect(t, endpoint).Do(t.Context(), &Request{Method: "POST", Path: "/a", Body: 1})
		if failed := AsError(err); err == nil || failed.MayHaveHappened || failed.Means != want {
			t.Errorf("%s: %#v", endpoint, err)
		}
	}
}

func TestHowLongTheAPIAsksToWait(t *testing.T) {
	// The server's clock is years behind ours.
	const date, aMinuteLater = "Sun, 06 Nov 2011 08:49:37 GMT", "Sun, 06 Nov 2011 08:50:37 GMT"
	for _, header := range []http.Header{
		{"Retry-After": {"60"}},
		{"Retry-After": {aMinuteLater}, "Date": {date}},
		{"Retry-After-Ms": {"60000"}},
		{"Ratelimit": {`"day";r=9;t=500, "minute";r=0;t=60`}},
		{"Ratelimit": {"limit=10, remaining=0, reset=60"}},
		{"X-Ratelimit-Remaining": {"0"}, "X-Ratelimit-Reset": {"1320569437"}, "Date": {date}},
	} {
		if wait, _ := askedWait(header); wait != time.Minute {
			t.Errorf("%v: %s", header, wait)
		}
	}
	if wait, ok := askedWait(http.Header{"Retry-After": {"soon"}, "Ratelimit": {`"day";r=9;t=500`}}); ok {
		t.Errorf("got %s", wait)
	}
}

func TestPausesDoubleUpToALimitAndAreNeverShorterThanAsked(t *testing.T) {
	pauses := func(header http.Header) (seconds []float64) {
		synctest.Test(t, func(t *testing.T) {
			last := time.Now()
			_ = (&Client{Pause: firstPause}).Poll(t.Context(), func() Again {
				seconds, last = append(seconds, time.Since(last).Seconds()), time.Now()
				return Again{30 * time.Second, header}
			})
		})
		return seconds
	}
	if got := pauses(nil); !slices.Equal(got, []float64{0, 0.25, 0.5, 1, 2, 4, 8, 10, 10}) {
		t.Errorf("got %v", got)
	}
	if got := pauses(http.Header{"Retry-After": {"3"}}); !slices.Equal(got, []float64{0, 3, 3, 3, 3, 4, 8, 10, 10}) {
		t.Errorf("got %v", got)
	}
}

func TestAShortenedSecretIsHidden(t *testing.T) {
	c := connect(t, "http://127.0.0.1").Hiding("correct-horse-battery-staple")
	if got := c.Redact("'correct-horse...ttery-staple' is weak"); got != "'(sensitive)...(sensitive)' is weak" {
		t.Error(got)
	}
}

func TestAListThatCountsMorePagesIsAnError(t *testing.T) {
	endpoint := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		_, _ = w.Write([]byte(`{"l":[1],"totalPages":2}`))
	})
	op := &api.Operation{ResponseEnvelope: []string{"l"}, Paging: api.Paging{Pages: []string{"total_pages"}}}
	_, err := connect(t, endpoint).List(t.Context(), op, &Request{Method: "GET", Path: "/a"})
	if !errors.Is(err, errShort) {
		t.Errorf("got %v", err)
	}
}
