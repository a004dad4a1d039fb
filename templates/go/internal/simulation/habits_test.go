// Package simulation runs the engine against made-up APIs, and checks the guarantees of
// docs/guarantees.md after every step. A seed picks the API's habits, the steps and the faults.
package simulation

import (
	"math/rand/v2"
	"time"

	"providergen.invalid/terraform/internal/api"
)

// habits are an API's independent choices. The first value of each is the well-behaved one.
type habits struct {
	// identity is server, user, nested, folded, slug (an id made of the name) or renewed (by each update).
	identity string
	// duplicate is what a create does with a name that is taken: refuse, twin, overwrite or return.
	duplicate string
	// created is the answer to a create: 201, 200, 202, 303, location, text or empty.
	created string
	// read is plain, envelope, groups or list.
	read string
	// secrets is how reads show one: omitted, plain, or a mask.
	secrets string
	// update is merge, replace, blank (a PATCH that resets what it omits) or ignore (one field).
	update string
	// gone is 404, 403, 400, flag or empty.
	gone string
	// remove is now, slow, ignored, or lenient (which succeeds on anything).
	remove string
	// needs is nothing, id or etag: what an update must quote.
	needs string

	lag                            time.Duration
	hasList, hasPing, respells     bool
	isSilent, takesKey, honoursKey bool
	// specIsWrong makes the spec promise a plain API, whatever the habits are.
	specIsWrong bool
}

func wellBehaved() habits {
	return habits{
		identity: "server", duplicate: "refuse", created: "201", read: "plain", secrets: "omitted", update: "merge",
		gone: "404", remove: "now", needs: "nothing", hasList: true, hasPing: true,
	}
}

// pick takes the first choice half of the time, so that a habit is also met on its own.
func pick[T any](r *rand.Rand, choices ...T) T {
	if r.IntN(2) == 0 {
		return choices[0]
	}
	return choices[1+r.IntN(len(choices)-1)]
}

func randomHabits(r *rand.Rand) habits {
	h := habits{
		identity:  pick(r, "server", "user", "nested", "folded", "slug", "renewed"),
		duplicate: pick(r, "refuse", "twin", "overwrite", "return"),
		created:   pick(r, "201", "200", "202", "303", "location", "text", "empty"),
		read:      pick(r, "plain", "envelope", "groups", "list"),
		secrets:   pick(r, "omitted", "plain", "********", "sk-...cdef", "<sensitive>", "(is set)", "#### ####"),
		update:    pick(r, "merge", "replace", "blank", "ignore"),
		gone:      pick(r, "404", "403", "400", "flag", "empty"),
		remove:    pick(r, "now", "slow", "ignored", "lenient"),
		needs:     pick(r, "nothing", "id", "etag"),
		lag:       pick(r, 0, 0, time.Second, 5*time.Second),
		hasList:   r.IntN(4) > 0, hasPing: r.IntN(4) > 0, respells: r.IntN(3) == 0, isSilent: r.IntN(3) == 0,
		takesKey: r.IntN(4) == 0, specIsWrong: r.IntN(3) == 0,
	}
	h.honoursKey = h.takesKey && (!h.specIsWrong || r.IntN(2) == 0)
	return h.withinLimits()
}

// withinLimits leaves out the APIs on which no client could keep a guarantee. docs/guarantees.md lists them.
func (h habits) withinLimits() habits {
	h.hasList = h.hasList || h.read == "list"
	if h.duplicate == "twin" && h.identity != "server" && h.identity != "renewed" {
		h.duplicate = "refuse"
	}
	if h.read == "list" && h.needs == "etag" {
		h.needs = "nothing"
	}
	if h.identity == "renewed" && !h.hasList {
		// Nothing else would say that the old id has gone because of the update.
		h.specIsWrong = false
	}
	if h.hasList || h.isNamedByUser() && h.gone != "403" && h.gone != "400" {
		return h
	}
	// With nothing to look at first, the spec's word is all there is.
	h.honoursKey = h.takesKey
	if h.duplicate == "overwrite" || h.duplicate == "return" && h.created != "201" {
		h.specIsWrong = false
	}
	return h
}

func (h habits) isNamedByUser() bool {
	return h.identity == "user" || h.identity == "nested" || h.identity == "folded"
}

// keyPath is the attribute that addresses an object.
func (h habits) keyPath() string {
	switch {
	case h.identity == "nested":
		return "meta.name"
	case h.isNamedByUser():
		return "name"
	}
	return "id"
}

// description is what providergen would generate from this API's spec, with no config and no probe.
func (h habits) description() *api.Resource {
	one := func(method string) *api.Operation {
		key := api.Argument{Name: "key", In: "path", Attribute: h.keyPath()}
		return &api.Operation{Method: method, Path: "/widgets/{key}", Arguments: []api.Argument{key}}
	}
	r := &api.Resource{
		Identity:   []string{h.keyPath()},
		Create:     &api.Operation{Method: "POST", Path: "/widgets", Encoding: "json"},
		Read:       one("GET"),
		Update:     one("PATCH"),
		Delete:     one("DELETE"),
		Wire:       h.wire(),
		Attributes: h.attributes(),
	}
	r.Update.Encoding = "json"
	if h.update == "replace" {
		r.Update.Method, r.Update.WholeBody, r.Update.SendBack = "PUT", true, true
		r.Update.ReadOnly = []string{"id", "token", "deleted"}
	}
	list := &api.Operation{Method: "GET", Path: "/widgets", ReturnsList: true}
	if h.read == "list" {
		r.Read = list
	} else if h.hasList {
		r.List = list
	}
	if h.read == "envelope" {
		r.Read.ResponseEnvelope, r.Create.ResponseEnvelope = []string{"data"}, []string{"data"}
	}
	if h.hasPing {
		r.Pings = []*api.Operation{{Method: "GET", Path: "/regions"}}
	}
	if h.takesKey {
		r.Create.IdempotencyKey = "Idempotency-Key"
	}
	if h.gone == "flag" && !h.specIsWrong {
		r.States = api.States{Attribute: "deleted", Gone: []string{"true"}}
	}
	return r
}

func (h habits) wire() api.Wire {
	w := api.Wire{
		Gone:   []api.Answer{{Status: []int{403}, Confirm: true}, {Words: []string{"not found"}, Confirm: true}},
		IDFrom: []string{"body", "location", "text", "list"}, LagSeconds: 30,
		Job: api.Job{Status: []string{"status"}, Pending: []string{"running"}, Ready: []string{"done"},
			Result: []string{"resource_id"}},
		Promises201: h.specIsWrong || h.created == "201" || h.created == "location",
	}
	w.CreateOverwrites = !h.specIsWrong && (h.duplicate == "overwrite" || h.duplicate == "return")
	if h.hasList && !h.isNamedByUser() {
		w.MatchBy = []string{"name"}
	}
	return w
}

func (h habits) attributes() []api.Attribute {
	const all = api.Create | api.Update | api.Read
	input := func(name string, t api.Type, clear ...string) api.Attribute {
		a := api.Attribute{Name: name, Wire: name, Type: t, In: all, Clear: clear}
		if h.update == "replace" {
			a.Clear = []string{"omit", "null"}
		}
		if h.read == "groups" {
			a.ReadPath = []string{"body", name}
		}
		return a
	}
	name := api.Attribute{Name: "name", Wire: "name", Flag: api.Required, In: all}
	if h.identity == "nested" {
		name = api.Attribute{Name: "meta", Wire: "meta", Type: api.Object, Flag: api.Required, In: all,
			Members: []api.Attribute{name}}
	}
	tags, slug := input("tags", api.List, "empty", "null"), input("slug", api.String)
	password, apiKey := input("password", api.String, "null"), input("api_key", api.String, "null")
	tags.Elements = []api.Type{api.String}
	slug.Flag, slug.Clear = api.OptionalComputed, nil
	password.Sensitive, apiKey.Sensitive = true, true
	return []api.Attribute{
		name, tags, slug, password, apiKey,
		input("note", api.String, "empty", "null"), input("colour", api.String, "empty", "null"),
		input("size", api.Integer, "null"), input("active", api.Boolean, "null"),
		{Name: "region", Wire: "region", In: api.Create | api.Read, OnChange: api.Replace},
		{Name: "id", Wire: "id", Flag: api.Computed, In: api.Read, Stable: h.identity != "renewed" || h.specIsWrong},
		{Name: "token", Wire: "token", Flag: api.Computed, In: api.Read, Sensitive: true, ReturnedOnce: true},
		{Name: "deleted", Wire: "deleted", Type: api.Boolean, Flag: api.Computed, In: api.Read},
	}
}
