package engine

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"providergen.invalid/terraform/internal/api"
	"providergen.invalid/terraform/internal/client"
	"providergen.invalid/terraform/internal/value"
	"providergen.invalid/terraform/internal/wire"
)

func thing() *api.Resource {
	one := func(method string) *api.Operation {
		return &api.Operation{Method: method, Path: "/things/{key}",
			Arguments: []api.Argument{{Name: "key", In: "path", Attribute: "key"}}}
	}
	return &api.Resource{
		Identity: []string{"key"},
		Create:   &api.Operation{Method: "POST", Path: "/things", Encoding: "json"},
		Read:     one("GET"), Update: one("PATCH"), Delete: one("DELETE"),
		States: api.States{Attribute: "state", Pending: []string{"BUSY"}, Ready: []string{"OK"},
			Failed: []string{"BAD"}, Gone: []string{"GONE"}},
		Wire: api.Wire{
			IDFrom: []string{"body", "location", "text"}, LagSeconds: 30,
			Job: api.Job{Status: []string{"status"}, Pending: []string{"running"}, Ready: []string{"done"},
				Result: []string{"resource_location"}},
		},
		Attributes: []api.Attribute{
			{Name: "key", Wire: "key", Flag: api.Computed, In: api.Read},
			{Name: "name", Wire: "name", In: api.Create | api.Update | api.Read},
			{Name: "state", Wire: "state", Flag: api.Computed, In: api.Read},
		},
	}
}

// scripted expects exactly these calls, each written "METHOD path|status|Location|body".
func scripted(t *testing.T, r *api.Resource, script ...string) caller {
	var lock sync.Mutex
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		lock.Lock()
		defer lock.Unlock()
		call := req.Method + " " + req.URL.RequestURI()
		if body, _ := io.ReadAll(req.Body); req.Method == http.MethodDelete {
			call += string(body)
		}
		if tag := req.Header.Get("If-Match"); tag != "" {
			call += " if " + tag
		}
		if len(script) == 0 || !strings.HasPrefix(script[0], call+"|") {
			t.Errorf("got %s, want %v", call, script)
			w.WriteHeader(http.StatusBadRequest)
			return
		}
		parts := strings.Split(script[0], "|")
		script = script[1:]
		var status int
		_, _ = fmt.Sscan(parts[1], &status)
		w.Header().Set("Location", parts[2])
		w.WriteHeader(status)
		fmt.Fprint(w, parts[3])
	}))
	t.Cleanup(func() {
		if server.Close(); len(script) > 0 {
			t.Errorf("never called: %v", script)
		}
	})
	c, _ := client.New(client.Options{Endpoint: server.URL})
	c.Pause = time.Microsecond
	named := advice{importCommand: func(_, id string) string { return id }}
	return caller{Resource: Resource{Description: r}, client: c.For(r.Wire), result: &Result{},
		turn: &turn{among: newTurns()}, advice: named}
}

const (
	ready   = `GET /things/k|200||{"key":"k","state":"OK"}`
	missing = `GET /things/k|404||`
)

func TestCreateFindsTheIdentityAndWaits(t *testing.T) {
	for name, script := range map[string][]string{
		"state field":    {`POST /things|200||{"key":"k"}`, `GET /things/k|200||{"state":"busy"}`, ready},
		"not there yet":  {`POST /things|202|/things/k|`, `GET /things/k|404||`, ready},
		"bare id":        {`POST /things|201||"k"`, ready},
		"other Location": {`POST /things|201|/v9/elsewhere/k|`, ready},
		"job redirects": {`POST /things|202|/jobs/1|`, `GET /jobs/1|202||`, `GET /jobs/1|303|/things/k|`,
			`GET /things/k|200||{}`, ready},
		"job with status": {`POST /things|202|/jobs/1|`, `GET /jobs/1|200||{"status":"running"}`,
			`GET /jobs/1|200||{"status":"done","resourceLocation":"/things/k"}`, ready},
		"job with result": {`POST /things|202|/jobs/1|`, `GET /jobs/1|200||{"key":"k"}`, ready},
	} {
		t.Run(name, func(t *testing.T) {
			state, err := scripted(t, thing(), script...).create(t.Context(),
				value.Object{"key": value.Unknown, "state": value.Unknown}, nil)
			if got := value.JSON(state); err != nil || got != `{"key":"k","state":"OK"}` {
				t.Errorf("got %s, %v", got, err)
			}
		})
	}
}

func TestAnIdentityThatOnlyTheUpdateSets(t *testing.T) {
	r := thing()
	r.Attributes[0].Flag, r.Attributes[0].In = api.OptionalComputed, api.Update|api.Read
	created := []string{`POST /things|201||{"key":"k"}`, ready}
	renamed := append(created, `GET /things/mine|404||`, ready, `PATCH /things/k|204||`,
		`GET /things/mine|200||{"key":"mine"}`)
	for want, c := range map[string]struct {
		planned any
		script  []string
	}{"k": {value.Unknown, created}, "mine": {"mine", renamed}} {
		state, err := scripted(t, r, c.script...).create(t.Context(), value.Object{"key": c.planned}, nil)
		if value.At(state, "key") != want || err != nil {
			t.Errorf("got %v, %v", state, err)
		}
	}
}

func TestADeleteSendsWhatItsBodyRequires(t *testing.T) {
	r := thing()
	r.States, r.Delete.Encoding = api.States{}, "json"
	r.Delete.Arguments = append(r.Delete.Arguments, api.Argument{Name: "Name", In: "body", Attribute: "name"})
	c := scripted(t, r, `GET /things/k|200||{"name":"now"}`, `DELETE /things/k{"Name":"now"}|204||`, missing)
	if err := c.delete(t.Context(), value.Object{"key": "k", "name": "old"}); err != nil {
		t.Error(err)
	}
}

func TestAJobsIDIsNotTheResources(t *testing.T) {
	r := thing()
	r.Create.ReturnsOther = true
	state, err := scripted(t, r, `POST /things|202||{"key":"job"}`).create(t.Context(),
		value.Object{"key": value.Unknown}, nil)
	if value.JSON(state) != `{"key":null}` || err == nil {
		t.Errorf("got %v, %v", state, err)
	}
}

func TestAnAcceptedCreateDoesNotWaitForAListThatIsNotThere(t *testing.T) {
	r := thing()
	r.Wire.AdoptExisting, r.Wire.IDFrom = true, []string{"body", "list"}
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Second)
	defer cancel()
	_, err := scripted(t, r, `POST /things|202||`).create(ctx, value.Object{"key": value.Unknown}, nil)
	if err == nil || ctx.Err() != nil {
		t.Errorf("got %v, %v", err, ctx.Err())
	}
}

func TestAnUpdateThatMovesTheResourceAndFailsKeepsTrackOfIt(t *testing.T) {
	c := scripted(t, thing(), ready, `PATCH /things/k|200||{"key":"new"}`,
		`GET /things/new|200||{"name":"a","state":"BAD"}`)
	change := wire.Change{Planned: value.Object{"key": value.Unknown, "name": "b"},
		Prior: value.Object{"key": "k", "name": "a"}}
	state, err := c.update(t.Context(), change, nil)
	if value.JSON(state) != `{"key":"new","name":"a","state":"BAD"}` || err == nil {
		t.Errorf("got %v, %v", state, err)
	}
}

func TestARenameThatTheAPIIgnoresDoesNotLoseTheResource(t *testing.T) {
	r := thing()
	r.Attributes[0].Flag, r.Attributes[0].In = api.OptionalComputed, api.Update|api.Read
	const free = `GET /things/new|404||`
	r.Wire.LagSeconds = 0
	ignored := []string{free, ready, `PATCH /things/k|204||`, free, ready}
	planned := value.Object{"key": "new"}
	updated, err1 := scripted(t, r, ignored...).update(t.Context(),
		wire.Change{Planned: planned, Prior: value.Object{"key": "k"}}, nil)
	created, err2 := scripted(t, r, append([]string{`POST /things|201||{"key":"k"}`, ready},
		ignored...)...).create(t.Context(), planned, nil)
	if value.At(updated, "key") != "k" || value.At(created, "key") != "k" || err1 == nil || err2 == nil {
		t.Errorf("got %v, %v and %v, %v", updated, err1, created, err2)
	}
}

func TestDelete(t *testing.T) {
	const gone = `GET /things/k|200||{"state":"GONE"}`
	for name, c := range map[string]struct {
		fails  bool
		script []string
	}{
		"lingers": {false, []string{`DELETE /things/k|200||`, ready, `GET /things/k|200||{"state":"BUSY"}`,
			gone}},
		"deleted already": {false, []string{`DELETE /things/k|400||`, gone}},
		"job": {false, []string{`DELETE /things/k|202|/jobs/1|`, `GET /jobs/1|202||`, `GET /jobs/1|204||`,
			missing}},
		"refused":     {true, []string{`DELETE /things/k|409||`, ready}},
		"fails later": {true, []string{`DELETE /things/k|202||`, `GET /things/k|200||{"state":"BAD"}`}},
	} {
		t.Run(name, func(t *testing.T) {
			err := scripted(t, thing(), c.script...).delete(t.Context(), value.Object{"key": "k"})
			if (err != nil) != c.fails {
				t.Errorf("got %v", err)
			}
		})
	}
}

func TestPathParametersStayOneSegment(t *testing.T) {
	for key, want := range map[string]string{"a/b?c#{d}": "/things/a%2Fb%3Fc%23%7Bd%7D", "..": "", "": ""} {
		r, err := caller{Resource: Resource{Description: thing()}}.addressed(thing().Delete, value.Object{"key": key})
		if (err != nil) != (want == "") || err == nil && r.Path != want {
			t.Errorf("%q: %v, %v", key, r, err)
		}
	}
}

func TestTheTokenURLMovesWithTheEndpoint(t *testing.T) {
	p := Provider{Endpoint: "https://api.example.com/v1"}
	for stated, want := range map[string]string{
		"https://api.example.com/token":   "https://mine.example/token",
		"/token":                          "https://mine.example/token",
		"https://login.example.com/token": "https://login.example.com/token",
	} {
		if got := p.movedWith("https://mine.example/v1", stated); got != want {
			t.Errorf("%s: got %s", stated, got)
		}
	}
}

func TestAnUnknownEndpointIsNotTheSpecsServer(t *testing.T) {
	p := Provider{Endpoint: "https://api.example.com", Settings: []Setting{{"endpoint", "UNSET"}}}
	if p.Connect(value.Object{"endpoint": value.Unknown}).err == nil {
		t.Error("there is a client")
	}
}

func TestIfMatchHasTheVersionThatWasJustRead(t *testing.T) {
	withHeader := &client.Response{Header: http.Header{"Etag": {`"header"`}}}
	for want, c := range map[string]struct {
		takesIt bool
		own     string
		now     remoteObject
	}{
		`"header"`:  {true, "", remoteObject{wire: value.Object{"etag": "body"}, response: withHeader}},
		"body":      {true, "", remoteObject{wire: value.Object{"eTag": "body"}, response: &client.Response{}}},
		"*":         {true, "", remoteObject{}},
		"hook's":    {true, "hook's", remoteObject{response: withHeader}},
		`"unasked"`: {false, "", remoteObject{response: &client.Response{Header: http.Header{"Etag": {`"unasked"`}}}}},
		"":          {false, "", remoteObject{response: &client.Response{Header: http.Header{"Etag": {`W/"weak"`}}}}},
	} {
		r := &client.Request{Header: http.Header{"If-Match": {c.own}}}
		if ifMatch(&api.Operation{IfMatch: c.takesIt}, r, c.now); r.Header.Get("If-Match") != want {
			t.Errorf("got %q, want %q", r.Header.Get("If-Match"), want)
		}
	}
}

func TestAnUpdateAndADeleteAreConditional(t *testing.T) {
	r := thing()
	r.States, r.Update.IfMatch, r.Delete.IfMatch = api.States{}, true, true
	version := func(tag, name string) string {
		return fmt.Sprintf(`GET /things/k|200||{"key":"k","etag":%q,"name":%q}`, tag, name)
	}
	c := scripted(t, r,
		version("7", "a"), `PATCH /things/k if 7|412||`, version("8", "a"), `PATCH /things/k if 8|204||`,
		version("9", "b"),
		version("9", "b"), `DELETE /things/k if 9|204||`, missing)
	change := wire.Change{Planned: value.Object{"key": "k", "name": "b"}, Prior: value.Object{"key": "k", "name": "a"}}
	state, err := c.update(t.Context(), change, nil)
	if err = errors.Join(err, c.delete(t.Context(), state)); err != nil {
		t.Error(err)
	}
}

func TestOnlyReadsAndDeletesAreRepeatedWithoutALook(t *testing.T) {
	r := thing()
	r.States, r.Update.Method = api.States{}, "POST"
	c := scripted(t, r,
		`POST /things|503||`,
		`GET /things/k|503||`, ready, `POST /things/k|504||`, `GET /things/k|200||{"key":"k","name":"b"}`,
		`DELETE /things/k|503||`, `DELETE /things/k|204||`, missing)
	_, created := c.create(t.Context(), value.Object{"key": value.Unknown}, nil)
	c.result.Memory = Memory{}
	change := wire.Change{Planned: value.Object{"key": "k", "name": "b"}, Prior: value.Object{"key": "k"}}
	state, updated := c.update(t.Context(), change, nil)
	if deleted := c.delete(t.Context(), state); created == nil || updated != nil || deleted != nil {
		t.Errorf("got %v, %v, %v", created, updated, deleted)
	}
}

func TestA303WithNoListIsNeitherOursNorForgotten(t *testing.T) {
	c := scripted(t, thing(), `POST /things|303|/things/k|`, `GET /things/k|200||{}`, ready)
	state, err := c.create(t.Context(), value.Object{"key": value.Unknown}, nil)
	if value.JSON(state) != `{"key":null}` || err == nil || c.delete(t.Context(), state) == nil {
		t.Errorf("got %v, %v", state, err)
	}
}

func TestAnOperationsOwnServer(t *testing.T) {
	p := Provider{Endpoint: "https://api.example.com/v1",
		Servers: map[string]string{"https://up.example.com": "endpoint_up"}}
	for _, c := range []struct{ stated, endpoint, own, want string }{
		{"https://api.example.com/v2", "https://mine.example/v1", "", "https://mine.example/v2"},
		{"https://up.example.com", "https://api.example.com/v1", "", "https://up.example.com"},
		{"https://up.example.com", "https://mine.example/v1", "https://up.mine.example", "https://up.mine.example"},
		{"https://up.example.com", "https://mine.example/v1", "", ""},
	} {
		got, err := p.server(c.stated, c.endpoint, map[string]string{"endpoint_up": c.own})
		if got != c.want || (err != nil) != (c.want == "") {
			t.Errorf("%+v: got %q, %v", c, got, err)
		}
	}
}

func TestARelativeServerCompletesABareHost(t *testing.T) {
	p := Provider{Endpoint: "/api/v3"}
	for given, want := range map[string]string{"https://a.example/": "https://a.example/api/v3",
		"https://a.example/mine": "https://a.example/mine"} {
		if got := p.endpoint(given); got != want {
			t.Errorf("%s: got %s", given, got)
		}
	}
}

func TestAnEndpointWithoutItsBasePathDropsNothing(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		if req.URL.Path != "/api/v1/things/k" {
			w.WriteHeader(http.StatusNotFound)
		}
		fmt.Fprint(w, `{"key":"k"}`)
	}))
	defer server.Close()
	p := Provider{Endpoint: "https://api.invalid/api/v1/", Settings: []Setting{{Attribute: "endpoint"}}}
	for path, isShort := range map[string]bool{"": true, "/": true, "/api": true, "/sandbox": false} {
		connection := p.Connect(value.Object{"endpoint": server.URL + path})
		_, err := connection.Read(t.Context(), Resource{Description: thing()}, value.Object{"key": "k"}, Memory{})
		if err == nil || errors.Is(err, ErrGone) || strings.Contains(err.Error(), "ends with /api/v1,") != isShort {
			t.Errorf("%s: %v", path, err)
		}
	}
}

func TestA401SaysWhenNoCredentialIsSet(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(http.StatusUnauthorized)
	}))
	defer server.Close()
	p := Provider{Endpoint: server.URL, Auth: []Auth{{Kind: "bearer", Attributes: []string{"token"}}},
		Settings: []Setting{{"token", "THINGS_TOKEN"}}}
	for _, token := range []string{"", "wrong"} {
		t.Setenv("THINGS_TOKEN", token)
		_, err := p.Connect(nil).Read(t.Context(), Resource{Description: thing()}, value.Object{"key": "k"}, Memory{})
		if err == nil || strings.Contains(err.Error(), "Set the provider's token (THINGS_TOKEN)") != (token == "") {
			t.Errorf("with %q: %v", token, err)
		}
	}
}
