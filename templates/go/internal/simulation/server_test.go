package simulation

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"providergen.invalid/terraform/internal/value"
)

// object is one that the API has. It is never changed in place, so that a snapshot can share it.
type object struct {
	// serial stays the same when the id changes.
	serial, version int
	isOurs          bool
	fields          value.Object
	// endsAt is when a delete takes effect, or zero.
	endsAt time.Time
}

func (o object) isDeleted() bool { return !o.endsAt.IsZero() && !time.Now().Before(o.endsAt) }

type snapshot struct {
	at      time.Time
	objects []object
}

// server is the API. It shares no code with the engine but the plain values.
type server struct {
	habits
	objects []object
	history []snapshot
	count   int
	// keys maps an idempotency key to the serial that it made.
	keys map[string]int
	// secrets holds every one that it has seen or made.
	secrets []string
	// damage is what the provider's calls have done that they must not.
	damage []string
}

type answer struct {
	status int
	body   any
	header http.Header
}

func refusal(status int, message string) answer {
	return answer{status, value.Object{"message": message}, nil}
}

func defaults() value.Object { return value.Object{"size": json.Number("10"), "active": true} }

func (s *server) secret(kind string) string {
	s.count++
	s.secrets = append(s.secrets, fmt.Sprintf("%s-%dZqvW9k2LmX%d", kind, s.count, s.count))
	return s.secrets[len(s.secrets)-1]
}

func (s *server) keyOf(o object) string {
	if s.isNamedByUser() {
		return value.Text(o.fields["name"])
	}
	return value.Text(o.fields["id"])
}

func (s *server) isAt(o object, key string) bool {
	return s.keyOf(o) == key || s.identity == "folded" && strings.EqualFold(s.keyOf(o), key)
}

func (s *server) live(matches func(object) bool) int {
	return slices.IndexFunc(s.objects, func(o object) bool { return !o.isDeleted() && matches(o) })
}

func (s *server) named(name string) int {
	return s.live(func(o object) bool { return strings.EqualFold(value.Text(o.fields["name"]), name) })
}

func (s *server) save(i int, o object) {
	s.objects = slices.Clone(s.objects)
	if o.version++; i < 0 {
		s.objects = append(s.objects, o)
	} else {
		s.objects[i] = o
	}
	s.history = append(s.history, snapshot{time.Now(), s.objects})
}

// visible is the store as reads see it.
func (s *server) visible() []object {
	for _, past := range slices.Backward(s.history) {
		if time.Since(past.at) >= s.lag {
			return past.objects
		}
	}
	return nil
}

func (s *server) add(fields value.Object, isOurs bool) object {
	s.count++
	o := object{serial: s.count, isOurs: isOurs, fields: defaults()}
	o.fields["id"], o.fields["token"] = fmt.Sprint("w", o.serial), s.secret("token")
	o.fields = s.merged(o.fields, fields)
	s.save(-1, o)
	return o
}

// merged applies a body, in which null means the default.
func (s *server) merged(old, body value.Object) value.Object {
	fields := maps.Clone(old)
	for key, v := range body {
		if key == "id" || key == "token" || key == "deleted" || key == "body" {
			continue
		}
		if fields[key] = v; v == nil {
			fields[key] = defaults()[key]
		}
		if (key == "password" || key == "api_key") && v == s.habits.secrets {
			s.damage = append(s.damage, "Secrets stay secret: a mask was written back")
		}
	}
	name := value.Text(fields["name"])
	if body["slug"] == nil && (old["name"] != fields["name"] || fields["slug"] == nil) {
		// Nothing in it shows that it comes from the name.
		fields["slug"] = fmt.Sprintf("%x", strings.ToLower(name))
	}
	if s.identity == "folded" {
		fields["name"] = strings.ToUpper(name)
	}
	if s.identity == "slug" {
		fields["id"] = strings.ToLower(name) + "."
	}
	return fields
}

func (s *server) shown(o object) value.Object {
	shown := maps.Clone(o.fields)
	delete(shown, "token")
	for _, key := range []string{"password", "api_key"} {
		if shown[key] != nil && s.habits.secrets != "plain" {
			shown[key] = s.habits.secrets
		}
		if s.habits.secrets == "omitted" {
			delete(shown, key)
		}
	}
	if s.respells && shown["note"] != nil {
		shown["note"] = strings.ToUpper(value.Text(shown["note"]))
	}
	if tags := value.Elements(shown["tags"]); s.respells && len(tags) > 0 {
		shown["tags"] = append(slices.Clone(tags), "system")
	}
	if s.gone == "flag" {
		shown["deleted"] = o.isDeleted()
	}
	if s.identity == "nested" {
		shown["meta"] = value.Object{"name": shown["name"]}
		delete(shown, "name")
	}
	if s.read == "groups" {
		group := value.Object{}
		for _, key := range []string{"tags", "slug", "password", "api_key", "note", "colour", "size", "active"} {
			group[key] = shown[key]
			delete(shown, key)
		}
		shown["body"] = group
	}
	return shown
}

func (s *server) wrapped(shown value.Object) any {
	if s.read == "envelope" {
		return value.Object{"data": shown}
	}
	return shown
}

func etag(o object) string { return fmt.Sprintf(`"%d-%d"`, o.serial, o.version) }

func (s *server) handle(r *http.Request, body value.Object) answer {
	collection, key, _ := strings.Cut(strings.Trim(r.URL.Path, "/"), "/")
	if meta := value.Members(body["meta"]); meta != nil {
		body["name"] = meta["name"]
		delete(body, "meta")
	}
	switch {
	case collection == "regions":
		return answer{200, []any{"eu"}, nil}
	case collection == "jobs":
		return answer{200, value.Object{"status": "done", "resource_id": key}, nil}
	case key == "" && r.Method == "POST":
		return s.create(body, r.Header.Get("Idempotency-Key"))
	case key == "":
		items := []any{}
		for _, o := range s.visible() {
			if !o.isDeleted() {
				items = append(items, s.shown(o))
			}
		}
		return answer{200, items, nil}
	case r.Method == "GET":
		return s.get(key)
	case r.Method == "DELETE":
		return s.delete(key)
	}
	return s.change(key, body, r.Header.Get("If-Match"))
}

func (s *server) missing() answer {
	switch s.gone {
	case "403":
		return refusal(403, "Verboten")
	case "400":
		return refusal(400, "Widget nicht gefunden")
	}
	return refusal(404, "No such widget")
}

func (s *server) get(key string) answer {
	for _, o := range slices.Backward(s.visible()) {
		if s.isAt(o, key) && (!o.isDeleted() || s.gone == "flag") {
			found := answer{200, s.wrapped(s.shown(o)), http.Header{}}
			if s.needs == "etag" {
				found.header.Set("ETag", etag(o))
			}
			return found
		}
	}
	if s.gone == "empty" {
		return answer{status: 200}
	}
	return s.missing()
}

func (s *server) create(body value.Object, idempotencyKey string) answer {
	if serial, ok := s.keys[idempotencyKey]; ok && s.honoursKey {
		return s.answerCreate(s.objects[slices.IndexFunc(s.objects, func(o object) bool { return o.serial == serial })],
			true)
	}
	i := s.named(value.Text(body["name"]))
	switch {
	case i < 0 || s.duplicate == "twin":
		made := s.add(body, true)
		s.keys[idempotencyKey] = made.serial
		return s.answerCreate(made, true)
	case s.duplicate == "refuse":
		return answer{409, value.Object{"message": "The name is taken", "existing": s.objects[i].fields, "sent": body},
			nil}
	case s.duplicate == "overwrite":
		o := s.touch(i, "overwritten")
		o.fields = s.merged(o.fields, body)
		s.save(i, o)
	}
	return s.answerCreate(s.objects[i], false)
}

func (s *server) answerCreate(o object, isNew bool) answer {
	shown, status := s.shown(o), 200
	if isNew {
		shown["token"], status = o.fields["token"], 201
	}
	location := http.Header{"Location": {"/widgets/" + s.keyOf(o)}}
	switch {
	case s.created == "200":
		return answer{200, s.wrapped(shown), nil}
	case s.created == "202" && isNew:
		return answer{202, nil, http.Header{"Location": {"/jobs/" + s.keyOf(o)}}}
	case s.created == "303" && s.read != "list":
		return answer{303, nil, location}
	case s.created == "location":
		return answer{status, nil, location}
	case s.created == "text":
		return answer{status, s.keyOf(o), nil}
	case s.created == "empty":
		return answer{status, "OK", nil}
	}
	return answer{status, s.wrapped(shown), nil}
}

// touch returns an object that a call is about to change.
func (s *server) touch(i int, how string) object {
	if !s.objects[i].isOurs {
		s.damage = append(s.damage, "Only ours: somebody else's object was "+how)
	}
	return s.objects[i]
}

func (s *server) change(key string, body value.Object, ifMatch string) answer {
	i := s.live(func(o object) bool { return s.isAt(o, key) })
	switch {
	case i < 0:
		return s.missing()
	case s.needs == "id" && body["id"] == nil && s.update != "replace" && !s.isNamedByUser():
		return answer{422, value.Object{"message": "Das Feld id fehlt", "input": body}, nil}
	case ifMatch != "" && ifMatch != etag(s.objects[i]):
		return refusal(412, "It has changed")
	}
	if other := s.named(value.Text(body["name"])); other >= 0 && other != i && s.duplicate != "twin" {
		if s.duplicate != "overwrite" || !s.isNamedByUser() {
			return refusal(409, "The name is taken")
		}
		lost := s.touch(other, "overwritten by a rename")
		lost.endsAt = time.Now()
		s.save(other, lost)
	}
	o := s.touch(i, "changed")
	base := o.fields
	if s.update == "replace" || s.update == "blank" {
		base = defaults()
		for _, kept := range []string{"id", "name", "token", "region", "slug"} {
			base[kept] = o.fields[kept]
		}
		// No client can save a secret that it cannot see from an update that is not known to erase.
		if s.habits.secrets == "omitted" {
			base["api_key"], base["password"] = o.fields["api_key"], o.fields["password"]
		}
	}
	if s.update == "ignore" {
		delete(body, "note")
	}
	o.fields = s.merged(base, body)
	if s.identity == "renewed" {
		s.count++
		o.fields["id"] = fmt.Sprint("w", s.count)
	}
	s.save(i, o)
	if s.isSilent {
		return answer{status: 204}
	}
	return answer{200, s.wrapped(s.shown(o)), nil}
}

func (s *server) delete(key string) answer {
	i := s.live(func(o object) bool { return s.isAt(o, key) })
	switch {
	case i < 0 && s.remove != "lenient":
		return s.missing()
	case i < 0:
		return answer{status: 204}
	case s.remove == "ignored":
		return answer{200, value.Object{"deleted": false}, nil}
	}
	o := s.touch(i, "deleted")
	if o.endsAt.IsZero() {
		o.endsAt = time.Now()
		if s.remove == "slow" {
			o.endsAt = o.endsAt.Add(8 * time.Second)
		}
	}
	s.save(i, o)
	return answer{status: 204}
}
