package simulation

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"providergen.invalid/terraform/internal/value"
)

// mostCalls is what a step may cost on a well-behaved API: one call more than it needs with no checks.
var mostCalls = map[string]int{"read": 1, "create": 3, "update": 4, "delete": 2}

func (w *world) fail(format string, values ...any) {
	w.broken = append(w.broken, fmt.Sprintf(format, values...))
	w.trace = append(w.trace, "BROKEN "+w.broken[len(w.broken)-1])
}

// checkAnyStep compares state with the server's own store.
func (w *world) checkAnyStep(step string, err error) {
	for _, damage := range w.damage {
		w.fail("%s", damage)
	}
	w.damage = nil
	shown := strings.Join(w.shownToUser, "\n")
	if slices.ContainsFunc(w.server.secrets, func(secret string) bool { return strings.Contains(shown, secret) }) {
		w.fail("Secrets stay secret: a message holds one")
	}

	key := value.Text(value.At(w.state, value.Steps(w.keyPath())...))
	inState := w.server.live(func(o object) bool { return key != "" && w.isAt(o, key) })
	if inState >= 0 && !w.objects[inState].isOurs {
		w.fail("Only ours: state holds somebody else's object")
	}
	ours := slices.DeleteFunc(slices.Clone(w.objects), func(o object) bool { return !o.isOurs || !o.endsAt.IsZero() })
	isSought := w.state != nil && (key == "" || w.memory.Sought != nil)
	switch {
	case len(ours) > 1:
		w.fail("Nothing lost: the object was created twice")
	case len(ours) == 0:
	case w.state == nil && (step == "read" || step == "delete"):
		w.fail("Gone needs proof: a %s dropped a live object", step)
	case inState < 0 && !isSought:
		w.fail("Nothing lost: after the %s, state does not lead to the object", step)
	}

	if w.isCalm && err != nil {
		w.fail("On a well-behaved API: the %s failed", step)
	}
	// A read that finds the object gone needs a second call for proof.
	if most := mostCalls[step]; w.isCalm && w.network.calls > most && (step != "read" || w.state != nil) {
		w.fail("On a well-behaved API: the %s made %d calls", step, w.network.calls)
	}
}

func (w *world) checkCreate(err error) {
	if err != nil {
		return
	}
	if w.ours() < 0 {
		w.fail("State is true: a create succeeded, and made nothing")
		return
	}
	stored := w.objects[w.ours()].fields
	w.checkValues(stored, nil)
	isInAnswer := w.created == "200" || w.created == "201"
	if isInAnswer && value.At(w.state, "token") != stored["token"] {
		w.fail("Nothing lost: state lacks the token")
	}
}

// checkValues is for after an apply that succeeded. The prior state is nil for a create.
func (w *world) checkValues(stored value.Object, prior any) {
	for _, key := range []string{"note", "size", "active", "tags", "region", "slug"} {
		ours := value.At(w.state, key)
		if configured := value.At(w.config, key); configured != nil && !value.Equal(configured, ours) {
			w.fail("State is true: state does not have the configured %s", key)
		}
		if ours != nil && !isSame(ours, stored[key]) {
			w.fail("State is true: state has %s for %s, and the server %s", value.JSON(ours), key,
				value.JSON(stored[key]))
		}
	}
	if !isSame(w.nameIn(w.config), stored["name"]) {
		w.fail("State is true: the server has another name")
	}
	if ours := value.At(w.config, "password"); ours != nil && ours != stored["password"] {
		w.fail("State is true: the server has another password")
	}
	if value.At(prior, "note") != nil && value.At(w.config, "note") == nil && !value.IsBlank(stored["note"]) {
		w.fail("State is true: the server keeps a removed note")
	}
}

// isSame allows for the server's spelling, which an import or a refresh may have put into state.
func isSame(ours, theirs any) bool {
	plain := func(v any) string { return strings.ToLower(strings.ReplaceAll(value.JSON(v), `,"system"`, "")) }
	return plain(ours) == plain(theirs) || value.IsBlank(ours) && value.IsBlank(theirs)
}

type update struct {
	planned, prior any
	before         object
	wasImported    bool
}

func (w *world) checkUpdate(err error, u update) {
	if w.ours() < 0 {
		return
	}
	stored := w.objects[w.ours()].fields
	if token := value.At(u.prior, "token"); token != nil && value.At(w.state, "token") != token {
		w.fail("Nothing lost: an update dropped the token")
	}
	if err != nil {
		isRead := w.network.fault.kind == "" && w.memory.Sought == nil
		if ours := value.At(w.state, "note"); isRead && ours != nil && !isSame(ours, stored["note"]) {
			w.fail("State is true: after a failed update, state has a note that the server lacks")
		}
		return
	}
	if u.wasImported {
		u.prior = nil
	}
	w.checkValues(stored, u.prior)
	if id := value.At(u.planned, "id"); id != value.Unknown && id != value.At(w.state, "id") {
		w.fail("Only what the plan showed: the id differs from the plan's")
	}
	for _, key := range []string{"size", "active"} {
		if value.At(w.config, key) == nil && value.IsZero(stored[key]) && !value.IsZero(u.before.fields[key]) {
			w.fail("Only what the plan showed: %s was set to zero", key)
		}
	}
	w.checkUnmanaged(stored, u.before)
}

// checkUnmanaged expects the values that somebody else set last.
func (w *world) checkUnmanaged(stored value.Object, before object) {
	// A limit: with no ETag, a write that replaces the object can cross another.
	if w.lastEdit != nil && w.needs != "etag" && (w.update == "replace" || w.update == "blank") {
		return
	}
	expected := maps.Clone(before.fields)
	maps.Copy(expected, w.lastEdit)
	for _, key := range []string{"colour", "api_key"} {
		if !value.Equal(expected[key], stored[key]) && !(value.IsBlank(expected[key]) && value.IsBlank(stored[key])) {
			w.fail("Only what the plan showed: %s was %s, and is %s", key, value.JSON(expected[key]),
				value.JSON(stored[key]))
		}
	}
}
