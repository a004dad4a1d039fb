package client

import (
	"errors"
	"fmt"
	"html"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"providergen.invalid/terraform/internal/api"
	"providergen.invalid/terraform/internal/value"
)

func serve(t *testing.T, handle http.HandlerFunc) string {
	server := httptest.NewServer(handle)
	t.Cleanup(server.Close)
	return server.URL
}

func connect(t *testing.T, endpoint string, credentials ...Credential) *Client {
	c, err := New(Options{Endpoint: endpoint, Credentials: credentials})
	if err != nil {
		t.Fatal(err)
	}
	c.Pause = time.Microsecond
	return c.For(api.Wire{Paging: api.Paging{Next: []string{"next", "next_cursor"}, Total: []string{"total"},
		More: []string{"more"}}})
}

func TestWhatIsRepeated(t *testing.T) {
	for _, c := range []struct {
		status     int
		repeatable bool
		calls      int32
	}{{429, false, 18}, {408, true, 6}, {500, false, 1}, {503, false, 1}, {0, false, 1}, {500, true, 6}, {0, true, 6},
		{400, true, 1}, {501, true, 1}} {
		var calls atomic.Int32
		endpoint := serve(t, func(w http.ResponseWriter, _ *http.Request) {
			if calls.Add(1); c.status == 0 {
				panic(http.ErrAbortHandler)
			}
			w.WriteHeader(c.status)
		})
		_, err := connect(t, endpoint).Do(t.Context(),
			&Request{Method: "POST", Path: "/a", Body: 1, Repeatable: c.repeatable})
		var failed *Error
		if !errors.As(err, &failed) || calls.Load() != c.calls ||
			failed.MayHaveHappened != (c.status/100 != 4 || c.status == 408) {
			t.Errorf("%+v: %d calls, %#v", c, calls.Load(), err)
		}
	}
}

func TestNothingGoesToAnotherOrigin(t *testing.T) {
	other := serve(t, func(http.ResponseWriter, *http.Request) { t.Error("the other origin was called") })
	c := connect(t, serve(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Location", other)
		w.Header().Set("Link", "<"+other+`>; rel="next"`)
		w.WriteHeader(map[string]int{"/redirect": 307, "/job": 202, "/list": 200}[r.URL.Path])
		fmt.Fprint(w, "[1]")
	}), Credential{Kind: "bearer", Secret: "secret"})

	_, redirected := c.Do(t.Context(), &Request{Method: "GET", Path: "/redirect", Repeatable: true})
	_, paged := c.List(t.Context(), &api.Operation{}, &Request{Method: "GET", Path: "/list"})
	started, _ := c.Do(t.Context(), &Request{Method: "POST", Path: "/job"})
	_, polled := c.Await(t.Context(), started)
	for _, err := range []error{redirected, paged, polled} {
		if err == nil || !strings.Contains(err.Error(), "not the endpoint") {
			t.Errorf("got %v", err)
		}
	}
}

func TestCredentialsAreSentAndNeverShown(t *testing.T) {
	var got atomic.Value
	endpoint := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if user, secret, _ := r.BasicAuth(); r.URL.Path == "/token" {
			w.Header().Set("Content-Type", "application/json")
			fmt.Fprintf(w, `{"access_token": "issued-%s-%d-%s"}`, user, len(secret), r.FormValue("scope"))
			return
		}
		sent := r.Header.Get("Authorization") + r.Header.Get("Cookie") + r.URL.RawQuery
		got.Store(sent)
		http.Error(w, "bad: "+sent, http.StatusForbidden)
	})
	for want, credential := range map[string]Credential{
		"Bearer se/cret":     {Kind: "bearer"},
		"Basic dTpzZS9jcmV0": {Kind: "basic", User: "u"},
		"token se/cret":      {Kind: "api_key", In: "header", Parameter: "Authorization", Prefix: "token "},
		"key=se%2Fcret":      {Kind: "api_key", In: "query", Parameter: "key"},
		"session=se/cret":    {Kind: "api_key", In: "cookie", Parameter: "session"},
		"Bearer issued-u-9-s": {Kind: "client_credentials", User: "u", TokenURL: endpoint + "/token",
			Scopes: []string{"s"}},
	} {
		credential.Secret = "se/cret"
		_, err := connect(t, endpoint, credential).Do(t.Context(), &Request{Method: "GET", Path: "/a"})
		if got.Load() != want || !strings.Contains(err.Error(), "bad: ") ||
			!strings.Contains(err.Error(), "(sensitive)") {
			t.Errorf("sent %q, want %q; error: %v", got.Load(), want, err)
		}
	}
}

func TestPaging(t *testing.T) {
	for name, c := range map[string]struct {
		style string
		pages map[string]string
	}{
		"link in the body":  {"", map[string]string{"": `{"l":[1,2],"links":{"next":"?at=b"}}`, "b": `{"l":[3]}`}},
		"page":              {"page", map[string]string{"": `{"l":[1,2]}`, "2": `{"l":[3]}`, "3": `{"l":[]}`}},
		"404 past the end":  {"page_from_zero", map[string]string{"": `{"l":[1,2]}`, "1": `{"l":[3]}`}},
		"parameter ignored": {"page", map[string]string{"": `{"l":[1,2,3]}`, "2": `{"l":[1,2,3]}`, "3": `!`}},
		"offset": {"offset", map[string]string{"": `{"l":[1,2],"total":3}`, "2": `{"l":[3],"total":3}`,
			"3": `!`}},
		"cursor": {"cursor", map[string]string{"": `{"l":[],"next_cursor":"b"}`,
			"b": `{"l":[1,2,3],"next_cursor":""}`}},
	} {
		endpoint := serve(t, func(w http.ResponseWriter, r *http.Request) {
			page, ok := c.pages[r.URL.Query().Get("at")]
			if !ok {
				w.WriteHeader(http.StatusNotFound)
			}
			fmt.Fprint(w, page)
		})
		op := &api.Operation{ResponseEnvelope: []string{"l"}, Paging: api.Paging{Style: c.style, Parameter: "at"}}
		items, err := connect(t, endpoint).List(t.Context(), op, &Request{Method: "GET", Path: "/a"})
		if value.JSON(items) != "[1,2,3]" {
			t.Errorf("%s: %v, %v", name, items, err)
		}
	}
}

func TestAMissingLinkedPageIsNotAMissingList(t *testing.T) {
	c := connect(t, serve(t, func(w http.ResponseWriter, r *http.Request) {
		if w.Header().Set("Link", `</more>; rel="next"`); r.URL.Path == "/more" {
			w.WriteHeader(http.StatusNotFound)
		}
		fmt.Fprint(w, "[1]")
	}))
	if _, err := c.List(t.Context(), &api.Operation{}, &Request{Method: "GET", Path: "/a"}); err == nil || IsGone(err) {
		t.Errorf("got %v", err)
	}
}

func TestFormBodies(t *testing.T) {
	c := connect(t, serve(t, func(w http.ResponseWriter, r *http.Request) {
		_ = r.ParseMultipartForm(1 << 20)
		decoded, _ := url.QueryUnescape(r.PostForm.Encode())
		_, _ = io.WriteString(w, value.JSON(decoded))
	}))
	body := value.Object{"a": []any{"1", true}, "b": value.Object{"c": "2"}}
	for mediaType, want := range map[string]string{
		"application/x-www-form-urlencoded": `a=1&a=true&b[c]=2`,
		"multipart/form-data":               `a=1&a=true&b={"c":"2"}`,
	} {
		resp, err := c.Do(t.Context(), &Request{Method: "POST", Path: "/a", Body: body, MediaType: mediaType})
		if err != nil || resp.Body != want {
			t.Errorf("%s: %v, %v", mediaType, resp, err)
		}
	}
}

func TestAListThatSaysItIsLongerIsAnError(t *testing.T) {
	for body, isShort := range map[string]bool{
		`{"l":[1],"total":2}`: true, `{"l":[1],"meta":{"next":"b"}}`: true, `{"l":[1],"more":true}`: true,
		`{"other":[1]}`:       true,
		`{"l":[1],"total":1}`: false, `{"l":[1],"next":null}`: false, `{"l":[1],"next":"b","more":false}`: false,
		`{}`: false,
	} {
		c := connect(t, serve(t, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, body) }))
		if _, err := c.List(t.Context(), &api.Operation{ResponseEnvelope: []string{"l"}},
			&Request{Method: "GET", Path: "/a"}); (err != nil) != isShort {
			t.Errorf("%s: %v", body, err)
		}
	}
}

func TestLinkHeaders(t *testing.T) {
	for header, want := range map[string]string{
		`</a?ids=1,2;x>; rel="next", </b>; rel="last"`:           "/a?ids=1,2;x",
		`</b>; title="a, b; rel=next"; rel=prev, </a>; REL=next`: "/a",
		`</a>; rel="last next"`:                                  "/a",
		`</a>; rel="nextish"`:                                    "",
	} {
		if got := linkTo(http.Header{"Link": {header}}, "next"); got != want {
			t.Errorf("%s: got %q", header, got)
		}
	}
}

func TestASecretIsHiddenInAnySpelling(t *testing.T) {
	const secret = "p\"ä<ss/w ord😀"
	inJSON := `p\"\u00e4<ss\/w ord\ud83d\ude00`
	c := connect(t, "http://127.0.0.1").Hiding(secret)
	for _, spelling := range []string{
		secret, inJSON, strings.Trim(value.JSON(inJSON), `"`), strings.Trim(value.JSON(secret), `"`),
		html.EscapeString(secret), "p\"ä<s\x1b[0ms/w ord😀",
		url.QueryEscape(secret), strings.ToLower(url.PathEscape(secret)), url.QueryEscape(url.QueryEscape(secret)),
	} {
		if got := c.Quote("a " + spelling + " \x1b]0;title\x07\x1b[31mz"); got != "a (sensitive) z" {
			t.Errorf("%s: got %q", spelling, got)
		}
	}
}

func TestARateLimitsReset(t *testing.T) {
	soon := time.Now().Add(time.Hour)
	for _, reset := range []any{3600, soon.Unix(), soon.UnixMilli()} {
		header := http.Header{"X-Ratelimit-Remaining": {"0"}, "X-Ratelimit-Reset": {fmt.Sprint(reset)}}
		if wait, _ := askedWait(header); wait.Round(time.Minute) != time.Hour {
			t.Errorf("%v: %s", reset, wait)
		}
		header.Set("X-RateLimit-Remaining", "7")
		if _, isTimed := askedWait(header); isTimed {
			t.Error("a limit that has not run out is waited for")
		}
	}
}

func TestAReadThatIsCutShortIsRepeated(t *testing.T) {
	var calls atomic.Int32
	c := connect(t, serve(t, func(w http.ResponseWriter, _ *http.Request) {
		if calls.Add(1) == 1 {
			w.Header().Set("Content-Length", "99")
		}
		fmt.Fprint(w, "1")
	}))
	resp, err := c.Do(t.Context(), &Request{Method: "GET", Path: "/a", Repeatable: true})
	if err != nil || resp.Malformed != nil || calls.Load() != 2 {
		t.Errorf("%d calls, %v", calls.Load(), err)
	}
}

func TestThePasswordFlow(t *testing.T) {
	endpoint := serve(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_ = r.ParseForm()
		fmt.Fprint(w, value.JSON(value.Object{"access_token": r.PostForm.Encode(),
			"sent": r.Header.Get("Authorization")}))
	})
	credential := Credential{Kind: "password", User: "u", Secret: "p", ClientID: "c", Scopes: []string{"s"},
		TokenURL: endpoint}
	resp, err := connect(t, endpoint, credential).Do(t.Context(), &Request{Method: "GET", Path: "/a"})
	want := "Bearer client_id=c&grant_type=password&password=p&scope=s&username=u"
	if err != nil || value.At(resp.Body, "sent") != want {
		t.Errorf("got %v, %v", resp, err)
	}
}
