package engine

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"providergen.invalid/terraform/internal/api"
	"providergen.invalid/terraform/internal/value"
)

func fromJSON(text string) value.Object {
	parsed, _ := value.Parse([]byte(text))
	return value.Members(parsed)
}

func below(method, tail string) *api.Operation {
	key := api.Argument{Name: "key", In: "path", Attribute: "key"}
	return &api.Operation{Method: method, Path: "/things/{key}" + tail, Arguments: []api.Argument{key}}
}

// oneThing shows held at /things/k, and gives every write to the function. It notes those as "METHOD path body".
func oneThing(held value.Object, writes *[]string, write handler) Connection {
	return connectTo(func(method, path string, body value.Object) (int, any) {
		if method == "GET" && len(held) == 0 {
			return 404, value.Object{"message": "gone"}
		}
		if method == "GET" {
			return 200, held
		}
		call := method + " " + strings.TrimPrefix(path, "/things/")
		if len(body) > 0 {
			call += " " + value.JSON(body)
		}
		*writes = append(*writes, call)
		return write(method, path, body)
	}, nil)
}

func mustBe(t *testing.T, what string, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("%s: got %q, want %q", what, got, want)
	}
}

func thingWithMembers() Resource {
	members := api.Attribute{
		Name: "members", Wire: "members", Type: api.List, Elements: []api.Type{api.String},
		In: api.Create | api.Read, Unordered: true,
	}
	r := plainThing(members)
	add, remove := below("POST", "/members"), below("DELETE", "/members/{member}")
	add.Encoding, add.Adds = "json", []api.ListPart{{Attribute: "members", Key: "additions"}}
	remove.Arguments = append(remove.Arguments, api.Argument{Name: "member", In: "path"})
	remove.Removes = []api.ListPart{{Attribute: "members", Parameter: "member", OneByOne: true}}
	r.Updates = []*api.Operation{add, remove}
	return r
}

func TestAListIsChangedByWhatThePlanAddsAndRemoves(t *testing.T) {
	for name, each := range map[string]struct {
		held, refused, ignored, state string
		calls                         []string
	}{
		"plainly": {`["a","b","c"]`, "", "", `["d","c"]`, []string{
			`POST k/members {"additions":["d"]}`, "DELETE k/members/a", "DELETE k/members/b",
		}},
		"after another writer": {`["b","c","d","theirs"]`, "", "", `["d","c"]`, []string{"DELETE k/members/b"}},
		"until a refusal": {`["a","b","c"]`, "b", "", `["b","c","d"]`, []string{
			`POST k/members {"additions":["d"]}`, "DELETE k/members/a", "DELETE k/members/b",
		}},
		"until a call has no effect": {`["a","b","c"]`, "", "a", `["a","b","c","d"]`, []string{
			`POST k/members {"additions":["d"]}`, "DELETE k/members/a",
		}},
	} {
		synctest.Test(t, func(t *testing.T) {
			var writes []string
			held := fromJSON(`{"key":"k","members":` + each.held + `}`)
			c := oneThing(held, &writes, func(_, path string, body value.Object) (int, any) {
				last := path[strings.LastIndex(path, "/")+1:]
				if last == each.refused {
					return 400, nil
				}
				members := slices.Concat(value.Elements(held["members"]), value.Elements(body["additions"]))
				held["members"] = slices.DeleteFunc(members, func(m any) bool { return m == last && m != each.ignored })
				return 204, nil
			})
			planned := fromJSON(`{"key":"k","members":["d","c"]}`)
			prior := fromJSON(`{"key":"k","members":["a","b","c"]}`)
			result, err := c.Update(t.Context(), thingWithMembers(), planned, planned, prior, Memory{})
			mustBe(t, name, writes, each.calls...)
			state, want := value.Elements(value.At(result.State, "members")), fromJSON(`{"m":` + each.state + `}`)["m"]
			if err != nil {
				slices.SortFunc(state, func(a, b any) int { return strings.Compare(value.Text(a), value.Text(b)) })
			}
			if !value.Equal(state, want) || (err == nil) != (each.refused+each.ignored == "") {
				t.Errorf("%s: state has %v, with %v", name, state, err)
			}
		})
	}
}

func TestAnAdditionWithNoAnswerIsNotMadeTwice(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var writes []string
		held := fromJSON(`{"key":"k","members":["a"]}`)
		c := oneThing(held, &writes, func(_, _ string, body value.Object) (int, any) {
			held["members"] = slices.Concat(value.Elements(held["members"]), value.Elements(body["additions"]))
			return 502, nil
		})
		planned, prior := fromJSON(`{"key":"k","members":["a","b"]}`), fromJSON(`{"key":"k","members":["a"]}`)
		if _, err := c.Update(t.Context(), thingWithMembers(), planned, planned, prior, Memory{}); err != nil {
			t.Error(err)
		}
		mustBe(t, "calls", writes, `POST k/members {"additions":["b"]}`)
	})
}

func thingWithSwitch() Resource {
	r := plainThing(api.Attribute{Name: "on", Wire: "on", Type: api.Boolean, Flag: api.OptionalComputed, In: api.Read})
	on, off := below("POST", "/on"), below("POST", "/off")
	on.Sets, off.Sets = map[string]string{"on": "true"}, map[string]string{"on": "false"}
	r.Updates = []*api.Operation{on, off}
	return r
}

func TestASwitchIsSetAfterTheCreateOnlyIfItDiffers(t *testing.T) {
	for wanted, calls := range map[any][]string{true: {"POST /things", "POST k/on"}, false: {"POST /things"}} {
		synctest.Test(t, func(t *testing.T) {
			var writes []string
			held := value.Object{}
			c := oneThing(held, &writes, func(_, path string, _ value.Object) (int, any) {
				held["key"], held["on"] = "k", strings.HasSuffix(path, "/on")
				return 201, held
			})
			planned := value.Object{"key": value.Unknown, "on": wanted}
			result, err := c.Create(t.Context(), thingWithSwitch(), planned, nil)
			if mustBe(t, "calls", writes, calls...); err != nil || value.At(result.State, "on") != wanted {
				t.Errorf("got %v and %v", result.State, err)
			}
		})
	}
}

func TestAnObjectIsSwitchedOffOnlyForADeleteThatAsksForIt(t *testing.T) {
	for name, each := range map[string]struct {
		whileOn, whileOff string
		calls             []string
	}{
		"needed":         {"disable it first", "", []string{"DELETE k", "POST k/off", "DELETE k"}},
		"sounding busy":  {"busy: disable it", "", []string{"DELETE k", "POST k/off", "DELETE k"}},
		"not needed":     {"", "", []string{"DELETE k"}},
		"another reason": {"it is the last", "", []string{"DELETE k"}},
		"in vain": {"disable it first", "it is the last", []string{
			"DELETE k", "POST k/off", "DELETE k", "POST k/on",
		}},
	} {
		synctest.Test(t, func(t *testing.T) {
			var writes []string
			held, r := fromJSON(`{"key":"k","on":true}`), thingWithSwitch()
			r.Wire.Retry = []api.Answer{{Words: []string{"busy"}}}
			r.BeforeDelete = &api.Operation{Sets: r.Updates[1].Sets, After: []api.Answer{{Words: []string{"disable"}}}}
			c := oneThing(held, &writes, func(method, path string, _ value.Object) (int, any) {
				refusal := map[any]string{true: each.whileOn, false: each.whileOff}[held["on"]]
				switch {
				case method == "POST":
					held["on"] = strings.HasSuffix(path, "/on")
				case refusal != "":
					return 400, value.Object{"message": refusal}
				default:
					clear(held)
				}
				return 204, nil
			})
			result, err := c.Delete(t.Context(), r, fromJSON(`{"key":"k","on":true}`), Memory{})
			mustBe(t, name, writes, each.calls...)
			stays, isAsBefore := len(held) > 0, held["on"] == true && value.Equal(result.State, held)
			if (err != nil) != stays || stays && !isAsBefore {
				t.Errorf("%s: the API has %v, and state %v, with %v", name, held, result.State, err)
			}
		})
	}
}

func TestADeleteOfWhatStaysInUseEndsWithTheRefusal(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var writes []string
		r := plainThing()
		r.Wire.InUse = []api.Answer{{Words: []string{"in use"}}}
		c := oneThing(fromJSON(`{"key":"k"}`), &writes, func(string, string, value.Object) (int, any) {
			return 409, value.Object{"message": "It is in use."}
		})
		result, err := c.Delete(t.Context(), r, value.Object{"key": "k"}, Memory{})
		isBrief := len(writes) >= 3 && len(writes) <= 10
		if err == nil || !strings.Contains(err.Error(), "in use") || result.State == nil || !isBrief {
			t.Errorf("after %d calls: %v", len(writes), err)
		}
	})
}

func TestATimeOfDeletionCountsOnlyIfTheListAgrees(t *testing.T) {
	for list, isGone := range map[string]bool{`[]`: true, `[{"key":"k"}]`: false} {
		r := plainThing(api.Attribute{Name: "deleted_at", Wire: "deleted_at", Flag: api.Computed, In: api.Read})
		r.Wire.DeletedMark, r.List = "deleted_at", &api.Operation{Method: "GET", Path: "/things", ReturnsList: true}
		c := connectTo(func(_, path string, _ value.Object) (int, any) {
			return 200, map[string]string{"/things": list, "/things/k": `{"key":"k","deleted_at":"2030-01-01"}`}[path]
		}, nil)
		if _, err := c.Read(t.Context(), r, value.Object{"key": "k"}, Memory{}); errors.Is(err, ErrGone) != isGone {
			t.Errorf("with the list %s: %v", list, err)
		}
	}
}

// rule is an element of the list `rules` at /wall, which a PUT there takes.
func rule(isWholeList bool) Resource {
	write := func() *api.Operation {
		return &api.Operation{
			Method: "PUT", Path: "/wall", Encoding: "json", ArrayAt: []string{"rules"},
			WholeList: isWholeList, WholeBody: true,
		}
	}
	secret := inputOf("secret", api.String)
	secret.Sensitive = true
	return Resource{Name: "rule", Description: &api.Resource{
		Identity: []string{"name"}, Create: write(), Update: write(), Delete: write(), Wire: api.Wire{LagSeconds: 30},
		Read: &api.Operation{Method: "GET", Path: "/wall", ReturnsList: true,
			ResponseEnvelope: []string{"rules"}},
		Attributes: []api.Attribute{inputOf("name", api.String), inputOf("port", api.Integer), secret},
	}}
}

func wall(held *value.Object) Connection {
	return connectTo(func(method, _ string, body value.Object) (int, any) {
		if method == "PUT" {
			*held = body
		}
		return 200, *held
	}, nil)
}

func TestAnElementOfItsParentLeavesTheRestAsItWas(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const before = `{"label":"edge","rules":[{"name":"theirs","undeclared":1}]}`
		held := fromJSON(before)
		c, first, second := wall(&held), fromJSON(`{"name":"ours","port":1}`), fromJSON(`{"name":"ours","port":2}`)
		_, createErr := c.Create(t.Context(), rule(true), first, first)
		_, updateErr := c.Update(t.Context(), rule(true), second, second, first, Memory{})
		updated := value.JSON(held)
		_, deleteErr := c.Delete(t.Context(), rule(true), second, Memory{})
		mustBe(t, "the parent", []string{updated, value.JSON(held)},
			`{"label":"edge","rules":[{"name":"theirs","undeclared":1},{"name":"ours","port":2}]}`, before)
		if err := errors.Join(createErr, updateErr, deleteErr); err != nil {
			t.Error(err)
		}
	})
}

func TestAnElementIsNotWrittenOverAnotherOrWithAMask(t *testing.T) {
	for before, refusal := range map[string]string{
		`{"rules":[{"name":"ours"}]}`:                    "exists already",
		`{"rules":[{"name":"theirs","secret":"*****"}]}`: "mask",
		`{"password":"*****","rules":[]}`:                "mask",
	} {
		held, planned := fromJSON(before), fromJSON(`{"name":"ours","port":1}`)
		result, err := wall(&held).Create(t.Context(), rule(true), planned, planned)
		if err == nil || !strings.Contains(err.Error(), refusal) || result.State != nil || value.JSON(held) != before {
			t.Errorf("%s became %v, with %v", before, held, err)
		}
	}
}

func TestSiblingsThatAPutOfOneHasDroppedArePutBack(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		held, planned := fromJSON(`{"rules":[{"name":"theirs"}]}`), fromJSON(`{"name":"ours"}`)
		result, err := wall(&held).Create(t.Context(), rule(false), planned, planned)
		mustBe(t, "the list", []string{value.JSON(held)}, `{"rules":[{"name":"theirs"},{"name":"ours"}]}`)
		if err == nil || !strings.Contains(err.Error(), "whole_list") || result.State == nil {
			t.Errorf("got %v and %v", result.State, err)
		}
	})
}

func TestASharedListKeepsToItsOwnElements(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		records := inputOf("records", api.List)
		records.Elements, records.KeyedBy, records.ServerAdds = []api.Type{api.Object}, []string{"name"}, true
		records.In = api.Create | api.Read
		records.Members = []api.Attribute{inputOf("name", api.String), inputOf("ttl", api.Integer)}
		patch := below("PATCH", "")
		patch.Encoding = "json"
		patch.Adds = []api.ListPart{{Attribute: "records", Key: "records", Fields: `{"do":"set"}`}}
		patch.Removes = []api.ListPart{{Attribute: "records", Key: "records", Fields: `{"do":"delete"}`}}
		remove := *patch
		remove.Adds = nil
		r := Resource{Name: "record", Description: &api.Resource{
			Identity: []string{"key"}, Read: below("GET", ""), Update: patch, Delete: &remove,
			Wire:       api.Wire{SharedList: "records"},
			Attributes: []api.Attribute{{Name: "key", Flag: api.Required}, records},
		}}
		var writes []string
		held := fromJSON(`{"records":[{"name":"theirs","ttl":1},{"name":"a","ttl":1},{"name":"b","ttl":1}]}`)
		c := oneThing(held, &writes, func(_, _ string, body value.Object) (int, any) {
			for _, sent := range value.Elements(body["records"]) {
				kept := slices.DeleteFunc(value.Elements(held["records"]), func(old any) bool {
					return value.At(old, "name") == value.At(sent, "name")
				})
				if value.At(sent, "do") == "set" {
					kept = append(kept, sent)
				}
				held["records"] = kept
			}
			return 204, nil
		})
		prior := fromJSON(`{"key":"k","records":[{"name":"a","ttl":1},{"name":"b","ttl":1}]}`)
		greedy := fromJSON(`{"key":"k","records":[{"name":"THEIRS","ttl":2}]}`)
		if _, err := c.Update(t.Context(), r, greedy, greedy, prior, Memory{}); !errors.As(err, new(existsError)) {
			t.Errorf("taking another's element: %v", err)
		}
		planned := fromJSON(`{"key":"k","records":[{"name":"a","ttl":2}]}`)
		_, updateErr := c.Update(t.Context(), r, planned, planned, prior, Memory{})
		_, deleteErr := c.Delete(t.Context(), r, planned, Memory{})
		_, readErr := c.Read(t.Context(), r, planned, Memory{})
		mustBe(t, "calls", writes,
			`PATCH k {"records":[{"do":"delete","name":"b"},{"do":"set","name":"a","ttl":2}]}`,
			`PATCH k {"records":[{"do":"delete","name":"a"}]}`)
		if updateErr != nil || deleteErr != nil || !errors.Is(readErr, ErrGone) {
			t.Errorf("got %v, %v and %v", updateErr, deleteErr, readErr)
		}
	})
}

func TestAFieldThatIsOnlySentBackIsDroppedIfARefusalNamesIt(t *testing.T) {
	for refusal, isUpdated := range map[string]bool{"region is not allowed": true, "name is too long": false} {
		synctest.Test(t, func(t *testing.T) {
			region := api.Attribute{Name: "region", Wire: "region", In: api.Create | api.Read, OnChange: api.Replace}
			r := plainThing(region)
			r.Update.Method, r.Update.ReadOnly = "PUT", []string{"key"}
			r.Update.WholeBody, r.Update.SendBack = true, true
			var writes []string
			held := fromJSON(`{"key":"k","name":"a","region":"north"}`)
			c := oneThing(held, &writes, func(_, _ string, body value.Object) (int, any) {
				if body["region"] != nil {
					return 400, value.Object{"message": refusal}
				}
				held["name"] = body["name"]
				return 200, held
			})
			planned := fromJSON(`{"key":"k","name":"b","region":"north"}`)
			_, err := c.Update(t.Context(), r, planned, planned, value.With(planned, []string{"name"}, "a"), Memory{})
			if (err == nil) != isUpdated || (len(writes) == 2) != isUpdated {
				t.Errorf("%s: %v after %v", refusal, err, writes)
			}
		})
	}
}

func TestAnUpdateThatOnlyClearsLeavesDerivedValuesUnknown(t *testing.T) {
	note, serial := inputOf("note", api.String), inputOf("serial", api.Integer)
	note.Flag, note.Clear, serial.Flag = api.OptionalComputed, []string{"empty"}, api.OptionalComputed
	prior := fromJSON(`{"key":"k","note":"a","serial":1}`)
	plan := plainThing(note, serial).Plan(value.Object{}, prior, Memory{Configured: []string{"note"}})
	mustBe(t, "unknown", value.Keys(plan.Values), "note", "serial")
}

func TestElementsThatAPutSendsBackHaveTheirMark(t *testing.T) {
	r, patch := plainThing(inputOf("rows", api.List)), below("PATCH", "")
	patch.Adds = []api.ListPart{{Attribute: "rows", Key: "rows", Fields: `{"do":"set"}`}}
	r.Updates = []*api.Operation{patch}
	body := caller{Resource: r}.withMarks(fromJSON(`{"rows":[{"name":"a"}]}`))
	mustBe(t, "body", []string{value.JSON(body)}, `{"rows":[{"do":"set","name":"a"}]}`)
}
