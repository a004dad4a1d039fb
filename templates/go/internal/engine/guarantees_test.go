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
	"testing/synctest"
	"time"

	"providergen.invalid/terraform/internal/api"
	"providergen.invalid/terraform/internal/value"
)

// These are the kinds of damage that package simulation has no habit for.

type handler func(method, path string, body value.Object) (status int, answer any)

func (h handler) RoundTrip(r *http.Request) (*http.Response, error) {
	text, _ := io.ReadAll(r.Body)
	body, _ := value.Parse(text)
	status, answer := h(r.Method, r.URL.Path, value.Members(body))
	recorder := httptest.NewRecorder()
	recorder.WriteHeader(status)
	fmt.Fprint(recorder, value.Text(answer))
	resp := recorder.Result()
	resp.Request = r
	return resp, nil
}

func connectTo(h handler, log *[]string) Connection {
	p := Provider{Endpoint: "http://127.0.0.1", ImportCommand: func(_, id string) string { return id }}
	p.Transport = func(map[string]any, http.RoundTripper) http.RoundTripper { return h }
	if log != nil {
		p.Log = func(_ context.Context, call string, _ int) { *log = append(*log, call) }
	}
	return p.Connect(nil)
}

func plainThing(more ...api.Attribute) Resource {
	r := thing()
	r.States, r.Update.Encoding, r.Attributes = api.States{}, "json", append(r.Attributes[:2], more...)
	r.Attributes[0].Stable = true
	return Resource{Name: "thing", Description: r}
}

func inputOf(name string, t api.Type) api.Attribute {
	return api.Attribute{Name: name, Wire: name, Type: t, In: api.Create | api.Update | api.Read}
}

func TestAnIDThatTerraformNormalisesStillFindsItsObject(t *testing.T) {
	const decomposed, composed = "cafe\u0301", "caf\u00e9"
	exists := false
	c, r := connectTo(func(method, path string, _ value.Object) (int, any) {
		if method != "POST" && (path != "/things/"+decomposed || !exists) {
			return 404, nil
		}
		exists = method != "DELETE"
		return 201, value.Object{"key": decomposed}
	}, nil), plainThing()
	created, _ := c.Create(t.Context(), r, value.Object{"key": value.Unknown}, nil)
	read, err := c.Read(t.Context(), r, value.Object{"key": composed}, created.Memory)
	if _, deleteErr := c.Delete(t.Context(), r, read.State, read.Memory); err != nil || deleteErr != nil || exists {
		t.Errorf("got %v and %v", err, deleteErr)
	}
}

func TestWithNoDeleteADestroyFailsUnlessTheConfigForgets(t *testing.T) {
	for _, forgets := range []bool{false, true} {
		r := plainThing()
		r.Delete, r.Wire.KeepOnDestroy = nil, forgets
		result, err := connectTo(nil, nil).Delete(t.Context(), r, value.Object{"key": "k"}, Memory{})
		if (err == nil) != forgets || (result.State == nil) != forgets || (r.PlanDestroy() == nil) != forgets {
			t.Errorf("where it forgets is %t: %v, %v", forgets, result.State, err)
		}
	}
}

func TestWritesToAParentAndItsChildrenTakeTurns(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var lock sync.Mutex
		running, most := map[string]int{}, map[string]int{}
		c := connectTo(func(method, path string, _ value.Object) (int, any) {
			count := func(change int) {
				lock.Lock()
				defer lock.Unlock()
				for _, scope := range []string{"all", strings.Split(path, "/")[2]} {
					running[scope] += change
					most[scope] = max(most[scope], running[scope])
				}
			}
			count(1)
			time.Sleep(time.Second)
			count(-1)
			return 201, value.Object{"key": path[strings.LastIndex(path, "/")+1:], "name": "b"}
		}, nil)
		parent, child := plainThing(), plainThing(api.Attribute{Name: "thing", Flag: api.Required})
		child.Read, child.Update, child.Delete = nil, nil, nil
		child.Create.Path, child.Create.Arguments = "/things/{thing}/parts",
			[]api.Argument{{Name: "thing", In: "path", Attribute: "thing"}}
		var steps sync.WaitGroup
		for _, key := range []string{"one", "two"} {
			steps.Go(func() {
				planned := value.Object{"key": key, "name": "b"}
				_, _ = c.Update(t.Context(), parent, planned, planned, value.Object{"key": key, "name": "a"}, Memory{})
			})
			for _, name := range []string{"x", "y"} {
				steps.Go(func() { _, _ = c.Create(t.Context(), child, value.Object{"thing": key, "name": name}, nil) })
			}
		}
		steps.Wait()
		if most["one"] != 1 || most["two"] != 1 || most["all"] != 2 {
			t.Errorf("calls at once: %v", most)
		}
	})
}

func TestOrdinaryValuesAreNoMasks(t *testing.T) {
	labels, paths := inputOf("labels", api.Map), inputOf("paths", api.List)
	labels.Elements, paths.Elements = []api.Type{api.String}, []api.Type{api.String}
	r := plainThing(inputOf("visibility", api.String), inputOf("stars", api.String), paths, labels)
	r.Update.WholeBody, r.Update.SendBack, r.Update.ReadOnly = true, true, []string{"key"}
	stored := value.Object{"name": "a", "visibility": "hidden", "stars": "*****", "paths": []any{"*"},
		"labels": value.Object{"may": "*"}}
	want := value.With(stored, []string{"name"}, "b")
	c := connectTo(func(method, _ string, body value.Object) (int, any) {
		if method != "GET" {
			stored = body
		}
		return 200, stored
	}, nil)
	planned := value.Object{"key": "k", "name": "b"}
	_, err := c.Update(t.Context(), r, planned, planned, value.Object{"key": "k", "name": "a"}, Memory{})
	if err != nil || !value.Equal(stored, want) {
		t.Errorf("got %v, %v", stored, err)
	}
	read, _ := c.Read(t.Context(), r, value.Object{"key": "k", "labels": value.Object{"may": "read"}},
		Memory{HasMasks: true})
	if got := value.At(read.State, "labels", "may"); got != "*" {
		t.Errorf("the drift is missed: %v", got)
	}
}

func TestOlderStateKeepsASecretThatAMapMasks(t *testing.T) {
	labels := inputOf("labels", api.Map)
	labels.Elements = []api.Type{api.String}
	c := connectTo(func(string, string, value.Object) (int, any) { return 200, `{"labels": {"pass": "*****"}}` }, nil)
	read, _ := c.Read(t.Context(), plainThing(labels), value.Object{"key": "k", "labels": value.Object{"pass": "hush"}},
		Memory{})
	if got := value.At(read.State, "labels", "pass"); got != "hush" {
		t.Errorf("got %v", got)
	}
}

func TestASecretIDAndASecretNumberAreHidden(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		pin := inputOf("pin", api.Integer)
		pin.Sensitive = true
		r := plainThing(pin)
		r.Attributes[0].Sensitive = true
		var shown []string
		c := connectTo(func(method, _ string, _ value.Object) (int, any) {
			if method == "POST" {
				return 201, value.Object{"key": "INVITATION"}
			}
			return 400, "73914562 is weak"
		}, &shown)
		planned, _ := value.Parse([]byte(`{"pin": 73914562}`))
		_, err := c.Create(t.Context(), r, r.WithUnknowns(planned), planned)
		text := fmt.Sprint(shown, err)
		if !strings.Contains(text, "(sensitive) is weak") || strings.Contains(text, "INVITATION") ||
			strings.Contains(text, "739") {
			t.Error(text)
		}
	})
}

func TestAClearedSwitchShowsItsValueInThePlan(t *testing.T) {
	for way, want := range map[string]any{"empty": false, "null": value.Unknown} {
		private := inputOf("private", api.Boolean)
		private.Flag, private.Clear = api.OptionalComputed, []string{way}
		prior := value.Object{"key": "k", "private": true}
		plan := plainThing(private).Plan(value.Object{}, prior, Memory{Configured: []string{"private"}})
		if plan.Values["private"] != want {
			t.Errorf("%s: got %v", way, plan.Values)
		}
	}
}

func TestASingletonIsDeletedWhenItHasBeenReset(t *testing.T) {
	for _, resets := range []bool{true, false} {
		synctest.Test(t, func(t *testing.T) {
			r, name := plainThing(), "default"
			r.Identity, r.Wire.Singleton, r.Create.Method = nil, true, "PUT"
			for _, op := range []*api.Operation{r.Create, r.Read, r.Update, r.Delete} {
				op.Path, op.Arguments = "/settings", nil
			}
			c := connectTo(func(method, _ string, body value.Object) (int, any) {
				if method == "PUT" {
					name = value.Text(body["name"])
				} else if method == "DELETE" && resets {
					name = "default"
				}
				return 200, value.Object{"name": name}
			}, nil)
			planned := value.Object{"name": "mine"}
			created, err := c.Create(t.Context(), r, planned, planned)
			second, _ := c.Create(t.Context(), r, planned, planned)
			_, deleteErr := c.Delete(t.Context(), r, created.State, created.Memory)
			if err != nil || second.State != nil || (deleteErr == nil) != resets {
				t.Errorf("where it resets is %t: %v, %v, %v", resets, err, second.State, deleteErr)
			}
		})
	}
}

func TestAListWithoutNamesIsLikeNoListToASearch(t *testing.T) {
	for _, mayHaveMoved := range []bool{false, true} {
		r := plainThing()
		r.List, r.Wire.MatchBy = &api.Operation{Method: "GET", Path: "/things"}, []string{"name"}
		c := connectTo(func(_, path string, _ value.Object) (int, any) {
			if path == "/things" {
				return 200, []any{value.Object{"key": "other"}}
			}
			return 404, nil
		}, nil)
		state := value.Object{"key": "k", "name": "a"}
		_, err := c.Read(t.Context(), r, state,
			Memory{Sought: &Sought{Values: value.JSON(state), CanList: true, IsUnnamed: mayHaveMoved}})
		if errors.Is(err, ErrGone) == mayHaveMoved ||
			strings.Contains(fmt.Sprint(err), "kept in state") != mayHaveMoved {
			t.Errorf("where it may have moved is %t: %v", mayHaveMoved, err)
		}
	}
}
