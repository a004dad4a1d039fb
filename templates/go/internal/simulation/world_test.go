package simulation

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"time"

	"providergen.invalid/terraform/internal/engine"
	"providergen.invalid/terraform/internal/value"
)

var names = []string{"alpha", "beta", "gamma", "delta"}

// world is one API, and one user who manages one object on it as Terraform would.
type world struct {
	*server
	random     *rand.Rand
	network    *network
	connection engine.Connection
	resource   engine.Resource
	// isCalm says that there are no faults and no other objects, so that every step must succeed.
	isCalm bool

	config, state any
	memory        engine.Memory
	isTainted     bool
	// lastEdit is what somebody else has set during this step.
	lastEdit value.Object

	// shownToUser holds the step's errors, warnings and log.
	shownToUser   []string
	trace, broken []string
	succeeded     map[string]int
}

func newWorld(seed uint64) *world {
	w := &world{random: rand.New(rand.NewPCG(seed, 0)), isCalm: seed%10 == 0, succeeded: map[string]int{}}
	h := randomHabits(w.random)
	if w.isCalm {
		h = wellBehaved()
		h.identity = pick(w.random, "server", "user", "nested")
		h.update, h.secrets = pick(w.random, "merge", "replace"), pick(w.random, "omitted", "plain")
	}
	w.server = &server{habits: h, keys: map[string]int{}}
	w.network = &network{server: w.server, otherWriter: w.editElsewhere, trace: &w.trace}
	w.resource = engine.Resource{Name: "widget", Description: h.description()}
	provider := engine.Provider{
		Endpoint:      "http://127.0.0.1",
		Transport:     func(map[string]any, http.RoundTripper) http.RoundTripper { return w.network },
		Log:           func(_ context.Context, call string, _ int) { w.shownToUser = append(w.shownToUser, call) },
		ImportCommand: func(_, id string) string { return "import " + id },
	}
	w.connection = provider.Connect(nil)
	w.trace = []string{fmt.Sprintf("%+v", h)}
	return w
}

func (w *world) live() {
	for range 2 {
		w.createElsewhere()
	}
	for range 8 {
		switch n := w.random.IntN(10); {
		case n < 5:
			w.config = w.randomConfig()
			w.apply()
		case n < 6:
			w.apply()
		case n < 7:
			w.destroy()
		case n < 8:
			w.editElsewhere()
		case n < 9:
			w.createElsewhere()
		default:
			w.deleteElsewhere()
		}
	}
}

func (w *world) randomConfig() any {
	config := value.Object{"name": names[w.random.IntN(len(names))], "region": "eu"}
	if w.config != nil && w.random.IntN(3) > 0 {
		config["name"] = w.nameIn(w.config)
	}
	if w.identity == "nested" {
		config = value.Object{"meta": value.Object{"name": config["name"]}, "region": "eu"}
	}
	choices := []value.Object{
		{"note": "one"}, {"note": "two"}, {"size": json.Number("3")}, {"size": json.Number("4")}, {"active": false},
		{"tags": []any{"a", "b"}}, {"tags": []any{"c"}}, {"password": w.secret("password")}, {"region": "us"},
	}
	for _, choice := range choices {
		for key, v := range choice {
			if w.random.IntN(3) == 0 {
				config[key] = v
			}
		}
	}
	return config
}

func (w *world) nameIn(values any) any {
	if w.identity == "nested" {
		return value.At(values, "meta", "name")
	}
	return value.At(values, "name")
}

// ours is the index of the object that the provider has made, or -1.
func (w *world) ours() int {
	return w.server.live(func(o object) bool { return o.isOurs && o.endsAt.IsZero() })
}

func (w *world) createElsewhere() {
	name := names[w.random.IntN(len(names))]
	// Where the name is the address, an object under the name of one that state still holds is that object.
	isInState := w.state != nil && (w.isNamedByUser() || w.identity == "slug" || w.memory.Sought != nil)
	if !w.isCalm && w.named(name) < 0 && !isInState {
		w.trace = append(w.trace, "somebody creates "+name)
		w.add(value.Object{"name": name, "note": "theirs", "region": "eu"}, false)
	}
}

func (w *world) editElsewhere() {
	if i := w.ours(); i >= 0 {
		edits := []value.Object{{"colour": fmt.Sprint("red", w.count)}, {"colour": "hidden"},
			{"api_key": w.secret("key")}}
		edit := edits[w.random.IntN(len(edits))]
		w.lastEdit = edit
		w.trace = append(w.trace, "somebody sets "+value.JSON(edit))
		o := w.objects[i]
		o.fields = w.merged(o.fields, edit)
		w.save(i, o)
	}
}

func (w *world) deleteElsewhere() {
	if i := w.ours(); i >= 0 {
		w.trace = append(w.trace, "somebody deletes it")
		o := w.objects[i]
		o.endsAt = time.Now()
		w.save(i, o)
	}
}

// step runs one of the engine's steps, with a fault perhaps, and checks the guarantees that hold after any.
func (w *world) step(name string, run func(context.Context) (engine.Result, error)) error {
	time.Sleep(time.Minute)
	ctx, cancel := context.WithTimeout(context.Background(), engine.DefaultTimeout)
	defer cancel()
	w.network.calls, w.network.cancel, w.network.fault, w.shownToUser = 0, cancel, w.randomFault(name), nil
	w.lastEdit = nil
	w.trace = append(w.trace, fmt.Sprintf("%s %+v %s", name, w.network.fault, value.JSON(w.config)))
	result, err := run(ctx)
	if name == "read" && errors.Is(err, engine.ErrGone) {
		result, err = engine.Result{}, nil
	}
	w.state, w.memory = result.State, engine.Memory{}
	if w.state != nil {
		stored, _ := json.Marshal(result.Memory)
		_ = json.Unmarshal(stored, &w.memory)
	}
	w.isTainted = w.state != nil && (w.isTainted || name == "create" && err != nil)
	w.shownToUser = append(w.shownToUser, fmt.Sprint(err, result.Warnings))
	w.trace = append(w.trace, fmt.Sprintf("  = %s %s\n  %v", value.JSON(w.state), value.JSON(w.memory), err))
	if err == nil {
		w.succeeded[name]++
	}
	w.checkAnyStep(name, err)
	return err
}

func (w *world) randomFault(step string) fault {
	f := fault{faultKinds[w.random.IntN(len(faultKinds))], w.random.IntN(4)}
	// A limit: a delete that lies, and then a 404 that lies too.
	isBeyondProof := step == "delete" && w.remove == "ignored" && f.kind == "gateway 404"
	if w.isCalm || isBeyondProof || w.random.IntN(3) > 0 {
		return fault{}
	}
	return f
}

func (w *world) refresh() error {
	if w.state == nil {
		return nil
	}
	err := w.step("read", func(ctx context.Context) (engine.Result, error) {
		return w.connection.Read(ctx, w.resource, w.state, w.memory)
	})
	if err != nil && w.network.fault.kind == "" &&
		strings.Contains(strings.ToLower(err.Error()), "remove it from state") {
		w.followAdvice()
	}
	return err
}

// followAdvice removes the resource from state, and imports it if it exists.
func (w *world) followAdvice() {
	w.state, w.memory, w.isTainted = nil, engine.Memory{}, false
	if i := w.ours(); i >= 0 {
		imported, _ := w.resource.Import(w.keyOf(w.objects[i]))
		w.state, w.memory = imported.State, imported.Memory
		w.trace = append(w.trace, "import")
		// Terraform stores nothing of an import whose read fails.
		for w.state != nil && w.memory.Reads == 0 && len(w.broken) == 0 {
			_ = w.refresh()
		}
	}
}

func (w *world) apply() {
	if w.config == nil || w.refresh() != nil {
		return
	}
	if w.state != nil {
		plan := w.resource.Plan(w.config, w.state, w.memory)
		if !w.isTainted && len(plan.Replace) == 0 {
			w.updateInPlace()
			return
		}
		if w.deleteObject() != nil {
			return
		}
	}
	err := w.step("create", func(ctx context.Context) (engine.Result, error) {
		return w.connection.Create(ctx, w.resource, w.resource.Propose(w.config, nil, engine.Memory{}), w.config)
	})
	w.checkCreate(err)
}

func (w *world) updateInPlace() {
	planned, prior, before := w.resource.Propose(w.config, w.state, w.memory), w.state, w.objects
	wasImported := w.memory.Imported
	err := w.step("update", func(ctx context.Context) (engine.Result, error) {
		return w.connection.Update(ctx, w.resource, planned, w.config, w.state, w.memory)
	})
	if i := slices.IndexFunc(before, func(o object) bool { return o.isOurs && o.endsAt.IsZero() }); i >= 0 {
		w.checkUpdate(err, update{planned, prior, before[i], wasImported})
	}
}

func (w *world) destroy() {
	if w.refresh() == nil && w.state != nil {
		_ = w.deleteObject()
	}
}

func (w *world) deleteObject() error {
	return w.step("delete", func(ctx context.Context) (engine.Result, error) {
		return w.connection.Delete(ctx, w.resource, w.state, w.memory)
	})
}
