package plugin

import (
	"encoding/json"
	"math"
	"slices"

	"providergen.invalid/terraform/internal/api"
	"providergen.invalid/terraform/internal/value"
)

// isInexact reports whether v is an integer that Pulumi, whose numbers are float64, may round.
func isInexact(v any) bool {
	number, _ := v.(json.Number)
	rounded, _ := number.Float64()
	return math.Abs(rounded) >= 1<<53
}

// hasInexact looks at every depth.
func hasInexact(v any) bool {
	return isInexact(v) || slices.ContainsFunc(inside(v), hasInexact)
}

// decoded gives a free-form value for the JSON text in which the engine holds it.
func decoded(text any) any {
	parsed, _ := value.Parse([]byte(value.Text(text)))
	return parsed
}

// outputs gives a state Pulumi's names.
func (p prop) outputs(state any) any {
	switch {
	case !value.IsSet(state):
	case p.of.Type == api.JSON:
		return decoded(state)
	case p.of.Type == api.Object:
		object := value.Object{}
		for _, m := range p.Members {
			if member := value.At(state, m.Attribute); member != nil && m.Name != "" {
				object[m.Name] = m.outputs(member)
			}
		}
		return object
	case p.of.Type == api.Map:
		return eachMember(state, func(_ string, element any) any { return p.element().outputs(element) })
	case p.of.Type == api.List || p.of.Type == api.Set:
		return each(value.Elements(state), p.element().outputs)
	}
	return state
}

// attributes is the reverse of outputs. It keeps what the schema no longer has, for the engine's Upgrade.
func (p prop) attributes(outputs any, isDecoded bool) any {
	if p.of.Type == api.JSON && outputs != nil && isDecoded {
		return value.JSON(outputs)
	}
	if list, ok := outputs.([]any); ok && len(p.of.Elements) > 0 {
		return each(list, func(element any) any { return p.element().attributes(element, isDecoded) })
	}
	if value.Members(outputs) == nil || p.of.Type != api.Object && p.of.Type != api.Map {
		return outputs
	}
	state := value.Object{}
	for key, member := range value.Members(outputs) {
		m := p.below(key)
		if p.of.Type == api.Object && m.Attribute != "" {
			key = m.Attribute
		}
		state[key] = m.attributes(member, isDecoded)
	}
	return state
}

// inputs returns what a program would say to get this state. Of what the server may fill in, it
// has only what the earlier inputs had, unless these are value.Unknown, as they are for an import.
func (p prop) inputs(state, earlier any) any {
	below := func(key string) any {
		if earlier == value.Unknown {
			return earlier
		}
		return value.At(earlier, key)
	}
	switch {
	case state == nil:
	case p.of.Type == api.Integer && isInexact(state):
		return value.Text(state)
	case p.of.Type == api.JSON:
		return decoded(state)
	case p.of.Type == api.Object:
		object := value.Object{}
		for _, m := range p.Members {
			if member := value.At(state, m.Attribute); m.isInput(member, below(m.Name)) {
				object[m.Name] = m.inputs(member, below(m.Name))
			}
		}
		return object
	case p.of.Type == api.Map:
		return eachMember(state, func(key string, element any) any { return p.element().inputs(element, below(key)) })
	case p.of.Type == api.List || p.of.Type == api.Set:
		elements, before := []any{}, value.Elements(earlier)
		for i, element := range value.Elements(state) {
			var like any = value.Unknown
			if i < len(before) {
				like = before[i]
			}
			elements = append(elements, p.element().inputs(element, like))
		}
		return elements
	}
	return state
}

func (p prop) isInput(state, earlier any) bool {
	switch {
	case state == nil || p.Name == "" || p.of.Flag == api.Computed:
		return false
	case p.of.Flag != api.OptionalComputed || value.IsSet(earlier):
		return true
	case p.of.Default != "":
		return !p.isDefault(state)
	}
	return earlier == value.Unknown && !value.IsBlank(state)
}

// isDefault takes the engine's form of a value.
func (p prop) isDefault(v any) bool {
	usual, err := value.Parse([]byte(p.of.Default))
	return err == nil && value.Equal(usual, v)
}

func each[A, B any](list []A, convert func(A) B) []B {
	converted := make([]B, len(list))
	for i, element := range list {
		converted[i] = convert(element)
	}
	return converted
}

func eachMember(object any, convert func(key string, member any) any) value.Object {
	converted := value.Object{}
	for key, member := range value.Members(object) {
		converted[key] = convert(key, member)
	}
	return converted
}

// inside lists the elements or the members of a value.
func inside(v any) []any {
	return append(each(value.Keys(v), func(key string) any { return value.At(v, key) }), value.Elements(v)...)
}
