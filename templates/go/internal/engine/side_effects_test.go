package engine

import (
	"maps"
	"strings"
	"testing"
	"testing/synctest"

	"providergen.invalid/terraform/internal/api"
	"providergen.invalid/terraform/internal/value"
	"providergen.invalid/terraform/internal/wire"
)

func parsed(text string) value.Object {
	v, _ := value.Parse([]byte(text))
	return value.Members(v)
}

func richThing() Resource {
	secret, env := inputOf("password", api.String), inputOf("env", api.Map)
	secret.Sensitive, env.Elements = true, []api.Type{api.String}
	db, steps, tags := inputOf("db", api.Object), inputOf("steps", api.List), inputOf("tags", api.List)
	db.Members = []api.Attribute{inputOf("host", api.String), inputOf("port", api.Integer), secret}
	steps.Elements, steps.Members = []api.Type{api.Object},
		[]api.Attribute{inputOf("run", api.String), inputOf("limit", api.Integer)}
	tags.Elements = []api.Type{api.String}
	return plainThing(inputOf("text", api.String), inputOf("size", api.Integer), inputOf("days", api.Integer), secret,
		env, db, steps, tags)
}

// The servers apply a body to what they have.
func merges(stored, body value.Object) { maps.Copy(stored, body) }
func ignores(_, _ value.Object)        {}
func blanks(stored, body value.Object) { clear(stored); merges(stored, body); stored["key"] = "k" }

func TestAnUpdateChangesWhatThePlanShowsOrFails(t *testing.T) {
	for name, c := range map[string]struct {
		server                      func(stored, body value.Object)
		stored, prior, plan, result string
		says                        string
	}{
		"a number that happens to be equal": {blanks, `{"size":30,"days":30}`, `{"size":30}`, `{"size":40}`,
			`{"size":40,"days":30}`, ""},
		"a text that starts with the name": {blanks, `{"name":"a","text":"A b"}`, `{"name":"a"}`, `{"name":"c"}`,
			`{"name":"c","text":"A b"}`, ""},
		"the server's key in a map": {
			merges, `{"env":{"a":"1","own":"x"}}`, `{"env":{"a":"1"}}`, `{"env":{"a":"2"}}`,
			`{"env":{"a":"2","own":"x"}}`, "",
		},
		"the server's element in a list": {
			blanks, `{"size":1,"tags":["a","own"]}`, `{"size":1,"tags":["a"]}`, `{"size":2,"tags":["a"]}`,
			`{"size":2,"tags":["a","own"]}`, "",
		},
		"a member of an object": {
			merges, `{"db":{"host":"a","port":1}}`, `{"db":{"host":"a"}}`, `{"db":{"host":"b"}}`,
			`{"db":{"host":"b","port":1}}`, "",
		},
		"a member of an element that stays": {
			merges, `{"steps":[{"run":"a","limit":1}]}`, `{"steps":[{"run":"a"}]}`,
			`{"steps":[{"run":"a"},{"run":"b"}]}`,
			`{"steps":[{"run":"a","limit":1},{"run":"b"}]}`, "",
		},
		"a masked member": {
			merges, `{"db":{"host":"a","password":"***"}}`, `{"db":{"host":"a"}}`, `{"db":{"host":"b"}}`, "",
			"only a mask of db.password",
		},
		"an ignored version": {ignores, `{"text":"3.1"}`, `{"text":"3.1"}`, `{"text":"3.10"}`, "", `text is "3.1"`},
		"an ignored password": {ignores, `{"password":"Old#1"}`, `{"password":"Old#1"}`, `{"password":"New#2"}`, "",
			"password has another"},
		"an ignored removal in an element": {
			ignores, `{"steps":[{"run":"a","limit":1}]}`, `{"steps":[{"run":"a","limit":1}]}`,
			`{"steps":[{"run":"a"}]}`, "", "steps is still set",
		},
	} {
		synctest.Test(t, func(t *testing.T) {
			withKey := func(text string) value.Object { return value.With(parsed(text), []string{"key"}, "k") }
			stored, want := withKey(c.stored), withKey(c.stored)
			if c.result != "" {
				want = withKey(c.result)
			}
			connection := connectTo(func(method, _ string, body value.Object) (int, any) {
				if method != "GET" {
					c.server(stored, body)
				}
				return 200, stored
			}, nil)
			_, err := connection.Update(t.Context(), richThing(), withKey(c.plan), withKey(c.plan), withKey(c.prior),
				Memory{HasMasks: true})
			if !value.Equal(stored, want) || (err == nil) != (c.says == "") || err != nil &&
				!strings.Contains(err.Error(), c.says) {
				t.Errorf("%s: the server has %s. %v", name, value.JSON(stored), err)
			}
		})
	}
}

func TestAValueThatCannotBePutBackIsAnErrorUnlessItWasTheServers(t *testing.T) {
	given := Memory{HasMasks: true, Defaults: map[string]string{"quota_id": wire.Digest("q1")}}
	for name, c := range map[string]struct {
		refusal int
		memory  Memory
		config  string
		isError bool
	}{
		"it names what has gone": {404, Memory{HasMasks: true}, `{}`, false},
		"the server gave it":     {422, given, `{}`, false},
		"somebody set it":        {422, Memory{HasMasks: true}, `{}`, true},
		"it is configured":       {404, given, `{"quota_id":"q1"}`, true},
	} {
		synctest.Test(t, func(t *testing.T) {
			quota, limit := inputOf("quota_id", api.String), inputOf("limit", api.Integer)
			quota.Flag, limit.Clear = api.OptionalComputed, []string{"null"}
			const prior = `{"key":"k","limit":5,"quota_id":"q1"}`
			stored := parsed(prior)
			connection := connectTo(func(method, _ string, body value.Object) (int, any) {
				if body["quota_id"] != nil {
					return c.refusal, value.Object{"detail": "no such thing"}
				}
				if method != "GET" {
					stored = parsed(`{"key":"k"}`)
				}
				return 200, stored
			}, nil)
			r, config := plainThing(quota, limit), parsed(c.config)
			planned := value.With(r.WithUnknowns(config), []string{"key"}, "k")
			_, err := connection.Update(t.Context(), r, planned, config, parsed(prior), c.memory)
			if (err != nil) != c.isError || err != nil && !strings.Contains(err.Error(), "also reset quota_id") {
				t.Errorf("%s: got %v", name, err)
			}
		})
	}
}

func TestASingletonsCreateKeepsItsOtherSettings(t *testing.T) {
	r, stored := richThing(), parsed(`{"text":"light","size":50}`)
	r.Identity, r.Delete, r.Wire.Singleton = nil, nil, true
	r.Update = &api.Operation{Method: "PUT", Path: "/settings", Encoding: "json", WholeBody: true, SendBack: true}
	r.Create, r.Read = &api.Operation{Method: "PUT", Path: "/settings", Encoding: "json"},
		&api.Operation{Method: "GET", Path: "/settings"}
	var calls []string
	c := connectTo(func(method, _ string, body value.Object) (int, any) {
		if method == "PUT" {
			stored = body
		}
		return 200, stored
	}, &calls)
	created, err := c.Create(t.Context(), r, parsed(`{"text":"dark"}`), parsed(`{"text":"dark"}`))
	if value.JSON(stored) != `{"size":50,"text":"dark"}` || value.At(created.State, "text") != "dark" || err != nil ||
		len(calls) != 3 {
		t.Errorf("the server has %v after %v. %v", stored, calls, err)
	}
}

func TestANameThatTheServerWouldReduceToATakenOneIsRefused(t *testing.T) {
	r := plainThing()
	r.Attributes[0].Flag, r.Attributes[0].In = api.Required, api.Create|api.Read
	c := connectTo(func(method, path string, _ value.Object) (int, any) {
		if method != "GET" {
			t.Errorf("got a %s", method)
		}
		if path != "/things/my-team" {
			return 404, nil
		}
		return 200, value.Object{"key": "my-team", "name": "theirs"}
	}, nil)
	created, err := c.Create(t.Context(), r, value.Object{"key": "My Team"}, nil)
	if created.State != nil || err == nil {
		t.Errorf("got %v, %v", created.State, err)
	}
}

func TestAnImportUnderAnotherSpellingReplacesNothing(t *testing.T) {
	r := plainThing()
	r.Attributes[0].Flag, r.Attributes[0].In, r.Attributes[0].OnChange = api.Required, api.Create|api.Read, api.Replace
	c := connectTo(func(string, string, value.Object) (int, any) { return 200, value.Object{"key": "HOME"} }, nil)
	for _, step := range []struct {
		typed, configured string
		replaces          bool
	}{{"home", "home", false}, {"home", "HOME", false}, {"HOME", "HOME", false}, {"HOME", "home", true}} {
		read, err := r.Import(step.typed)
		for range 2 {
			if read, err = c.Read(t.Context(), r, read.State, read.Memory); err != nil {
				t.Fatal(err)
			}
		}
		plan := r.Plan(value.Object{"key": step.configured}, read.State, read.Memory)
		if (len(plan.Replace) > 0) != step.replaces || plan.IsEmpty == step.replaces {
			t.Errorf("%v: state is %v, and the plan %+v", step, read.State, plan)
		}
	}
}

func TestARefreshNeverMovesStateToAnotherID(t *testing.T) {
	c := connectTo(func(string, string, value.Object) (int, any) { return 200, value.Object{"key": "other"} }, nil)
	read, _ := c.Read(t.Context(), plainThing(), value.Object{"key": "k"}, Memory{})
	if value.At(read.State, "key") != "k" {
		t.Errorf("got %v", read.State)
	}
}

func TestASecretThatIsMaskedInsideATextIsNoOtherValue(t *testing.T) {
	for sent, shown := range map[string]string{
		`{"region":"north","key":"hush"}`: `{"region": "north", "key": "***"}`,
		"postgres://me:hush@db/main":      "postgres://me:****@db/main",
	} {
		c := connectTo(func(string, string, value.Object) (int, any) {
			return 201,
				value.Object{"key": "k", "text": shown}
		}, nil)
		r := richThing()
		if _, err := c.Create(t.Context(), r, r.WithUnknowns(value.Object{"text": sent}), nil); err != nil {
			t.Error(err)
		}
	}
}

func TestAComputedValueThatAnUpdateRemovesLeavesState(t *testing.T) {
	stored := parsed(`{"key":"k","name":"a","warning":"old"}`)
	c := connectTo(func(method, _ string, _ value.Object) (int, any) {
		if method != "GET" {
			stored = parsed(`{"key":"k","name":"b"}`)
		}
		return 200, stored
	}, nil)
	r, config := plainThing(api.Attribute{Name: "warning", Wire: "warning", Flag: api.Computed, In: api.Read}),
		parsed(`{"name":"b"}`)
	updated, err := c.Update(t.Context(), r, r.Propose(config, stored, Memory{}), config, stored, Memory{})
	if value.At(updated.State, "warning") != nil || err != nil {
		t.Errorf("got %v, %v", updated.State, err)
	}
}

func TestWithNoNameOnlyEqualRequiredValuesStopACreate(t *testing.T) {
	for env, isSent := range map[string]bool{`{"url":"theirs"}`: false, `{"url":"ours"}`: true} {
		r, stored := richThing(), []any{parsed(`{"key":"old","text":"json","env":{"url":"theirs"}}`)}
		r.List, r.Wire.MatchBy, r.Wire.HasNoName = &api.Operation{Method: "GET", Path: "/things"}, []string{"text"},
			true
		for i := range r.Attributes {
			if name := r.Attributes[i].Name; name == "text" || name == "env" {
				r.Attributes[i].Flag = api.Required
			}
		}
		c := connectTo(func(method, path string, body value.Object) (int, any) {
			if method == "POST" {
				stored = append(stored, value.With(body, []string{"key"}, "new"))
			} else if path == "/things" {
				return 200, stored
			}
			return 201, stored[len(stored)-1]
		}, nil)
		_, err := c.Create(t.Context(), r, r.WithUnknowns(value.Object{"text": "json", "env": parsed(env)}), nil)
		if (err == nil) != isSent || (len(stored) == 2) != isSent {
			t.Errorf("%s: %v", env, err)
		}
	}
}

func TestAnEditedElementTakesNoValueOfTheOldOne(t *testing.T) {
	r, stored := richThing(), parsed(`{"key":"k","steps":[{"run":"a","limit":1}]}`)
	r.Attribute("steps").Members[1].Flag = api.OptionalComputed
	c := connectTo(func(method, _ string, body value.Object) (int, any) {
		stored = maps.Clone(stored)
		maps.Copy(stored, body)
		return 200, stored
	}, nil)
	config := parsed(`{"steps":[{"run":"b"}]}`)
	updated, err := c.Update(t.Context(), r, r.Propose(config, stored, Memory{}), config, stored, Memory{})
	if got := value.JSON(value.At(updated.State, "steps")); got != `[{"limit":null,"run":"b"}]` || err != nil {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestAShuffledListStaysKnownThroughAnUpdateOfSomethingElse(t *testing.T) {
	r, stored := richThing(), parsed(`{"key":"k","size":1,"tags":["b","a"]}`)
	c := connectTo(func(string, string, value.Object) (int, any) { return 201, stored }, nil)
	first, second := parsed(`{"size":1,"tags":["a","b"]}`), parsed(`{"key":"k","size":2,"tags":["a","b"]}`)
	created, _ := c.Create(t.Context(), r, r.WithUnknowns(first), first)
	stored = second
	updated, _ := c.Update(t.Context(), r, second, second, created.State, created.Memory)
	stored = parsed(`{"key":"k","size":2,"tags":["b","a"]}`)
	read, _ := c.Read(t.Context(), r, updated.State, updated.Memory)
	if value.JSON(value.At(read.State, "tags")) != `["a","b"]` {
		t.Errorf("got %v", read.State)
	}
}
