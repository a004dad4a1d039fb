package plugin

import (
	"cmp"
	"encoding/json"
	"slices"

	"providergen.invalid/terraform/internal/engine"
	"providergen.invalid/terraform/internal/value"
	"providergen.invalid/terraform/internal/wire"
)

// Pulumi neither shows a property that starts with two underscores nor hands it to a program.
const (
	privateKey = "__providergen"
	// importedKey stays among the inputs until those of a program replace them.
	importedKey = "__imported"
)

// Pulumi keeps an id in plain text, and needs one even for a resource that the API did not name.
const (
	secretID  = "(secret)"
	missingID = "(unidentified)"
)

// stored is the engine's state, with what is kept beside the outputs as JSON.
type stored struct {
	state any
	// lost holds the paths of values that no longer fit their type.
	lost []string

	Memory engine.Memory `json:"memory,omitzero"`
	// IsPartial says that the create failed half way.
	IsPartial bool `json:"partial,omitempty"`
	// Stamp tells this entry from another for the same object. See claims.
	Stamp string `json:"stamp,omitempty"`
	// IsDecoded is false in state of 0.2, whose outputs hold each free-form value as JSON text.
	IsDecoded bool `json:"decoded,omitempty"`
	// Exact holds the attributes that the outputs lack, or hold only rounded.
	Exact map[string]json.RawMessage `json:"exact,omitempty"`
}

// after returns what to store once a step has given this result.
func (s stored) after(result engine.Result) stored {
	s.state, s.Memory = result.State, result.Memory
	return s
}

// open reads what save wrote, under whichever schema that was.
func (r resource) open(id string, outputs, inputs value.Object) (s stored) {
	plain := revealed(outputs)
	_ = json.Unmarshal([]byte(value.Text(value.At(plain, privateKey))), &s)
	s.Memory = s.Memory.Applied(inputs[importedKey] == nil)
	state := value.Members(r.root.attributes(plain, s.IsDecoded))
	if r.showsID() && id != secretID && id != missingID {
		state["id"] = id
	}
	for name, text := range s.Exact {
		state[name], _ = value.Parse(text)
	}
	s.state, s.lost = r.Upgrade(state)
	return s
}

// showsID reports whether the attribute id has no property, because it is Pulumi's own.
func (r resource) showsID() bool {
	return slices.ContainsFunc(r.root.Members, func(m prop) bool { return m.Attribute == "id" && m.Name == "" })
}

// save returns the id and the outputs. The inputs say what is secret, the latest first.
func (r resource) save(s stored, inputs ...any) (string, value.Object) {
	outputs := r.outputs(s.state, inputs...)
	id, isHidden := r.ImportID(s.state), false
	if own := value.At(s.state, "id"); r.showsID() && value.IsSet(own) {
		id, isHidden = value.Text(own), r.Attribute("id").Sensitive
	}
	for _, path := range r.Identity {
		isHidden = isHidden || isSecretAt(outputs, r.root.names(value.Steps(path)))
	}
	if isHidden {
		id = secretID
	}
	s.IsDecoded = true
	s.Exact = map[string]json.RawMessage{}
	for _, m := range r.root.Members {
		if v := value.At(s.state, m.Attribute); v != nil && (m.Name == "" || hasInexact(m.outputs(v))) {
			s.Exact[m.Attribute] = json.RawMessage(value.JSON(v))
		}
	}
	if outputs[privateKey] = value.JSON(s); isHidden || hasSecret(outputs) {
		outputs[privateKey] = secret{outputs[privateKey]}
	}
	return cmp.Or(id, missingID), outputs
}

func (r resource) outputs(state any, inputs ...any) value.Object {
	return value.Members(r.root.concealed(r.root.outputs(state), inputs[0], r.secrets(state, inputs...)))
}

// gainsSecret reports whether the program has made a value secret. Pulumi marks an output for that
// only if it is a whole input, so the outputs have to be saved again.
func (r resource) gainsSecret(inputs, oldInputs any) bool {
	return hasMoreSecrets(inputs, r.root.concealed(revealed(oldInputs), oldInputs, nil))
}

// secrets lists the texts that no plain output may repeat.
func (r resource) secrets(state any, inputs ...any) []string {
	return append(secretTexts(inputs...), wire.Secrets(r.Root(), state)...)
}

// refreshed returns the inputs with whatever has drifted. The rest keep the program's spelling.
func (r resource) refreshed(inputs value.Object, prior, state any) any {
	earlier := revealed(inputs)
	now, current := r.root.inputs(state, earlier), earlier
	for _, m := range r.root.Members {
		switch keys := []string{m.Name}; {
		case m.Name == "" || !wire.Differs(m.of, value.At(state, m.Attribute), value.At(prior, m.Attribute)):
		case value.At(now, m.Name) == nil:
			current = value.Without(current, keys)
		default:
			current = value.With(current, keys, value.At(now, m.Name))
		}
	}
	return r.root.concealed(current, inputs, r.secrets(state, inputs))
}

// imported returns the inputs from which `pulumi import` writes a program. They lack any value of
// the server's own choosing that a program would not be allowed to give.
func (r resource) imported(state any) any {
	inputs := r.root.inputs(state, value.Unknown)
	needed := r.root.inputs(state, nil)
	for _, name := range value.Keys(inputs) {
		fewer := value.Without(inputs, []string{name})
		if v := value.At(needed, name); v != nil {
			fewer[name] = v
		}
		if _, failures := r.root.config(inputs); len(failures) == 0 {
			break
		} else if _, left := r.root.config(fewer); len(left) < len(failures) {
			inputs = fewer
		}
	}
	return value.With(r.root.concealed(inputs, nil, r.secrets(state)), []string{importedKey}, true)
}
