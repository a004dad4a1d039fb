package engine

import (
	"fmt"
	"slices"
	"strings"

	"providergen.invalid/terraform/internal/api"
	"providergen.invalid/terraform/internal/client"
	"providergen.invalid/terraform/internal/value"
	"providergen.invalid/terraform/internal/wire"
)

// Some calls are not sent an attribute's new value. They stand for one value, as an "activate" does,
// or take what a list gains or loses.

// isPartial reports whether that is all that op does.
func (c caller) isPartial(op *api.Operation) bool {
	return op != c.Update && len(op.Takes) == 0
}

// callsFor splits a change into what each call of op has to do. There is none if op has no part in it.
func (c caller) callsFor(op *api.Operation, change wire.Change) (calls []wire.Change) {
	if !c.isPartial(op) {
		if c.needs(op, change) || c.changesLists(op, change) {
			return []wire.Change{change}
		}
		return nil
	}
	// Each call is checked against its own part of the plan.
	reached := change.Planned
	for _, a := range c.Attributes {
		if a.Flag != api.Computed {
			reached = value.With(reached, []string{a.Name}, value.At(change.Prior, a.Name))
		}
	}
	prior := change.Prior
	reach := func(values value.Object) {
		for name, v := range values {
			reached = value.With(reached, []string{name}, v)
		}
		calls, prior = append(calls, wire.Change{Planned: reached, Prior: prior}), reached
	}
	if c.hasValues(change.Planned, op.Sets) && !c.hasValues(change.Prior, op.Sets) {
		reach(c.typed(op.Sets))
	}
	together := value.Object{}
	for i, part := range op.ListParts() {
		a, isRemoval := c.Attribute(part.Attribute), i < len(op.Removes)
		for _, element := range c.elementsFor(part, isRemoval, change) {
			list, isBegun := together[a.Name]
			if !isBegun {
				list = value.At(reached, a.Name)
			}
			if list = withElement(a, list, element, isRemoval); part.OneByOne {
				reach(value.Object{a.Name: list})
			} else {
				together[a.Name] = list
			}
		}
	}
	if len(together) > 0 {
		reach(together)
	}
	return calls
}

// withElement adds an element to a list, in the place of any with its key, or removes it.
func withElement(a api.Attribute, list, element any, isRemoval bool) []any {
	rest := slices.DeleteFunc(append([]any{}, value.Elements(list)...), func(other any) bool {
		return value.Equal(element, other) || wire.HaveOneKey(a, element, other)
	})
	if isRemoval {
		return rest
	}
	return append(rest, element)
}

// typed reads the values of top-level attributes from their texts.
func (c caller) typed(texts map[string]string) value.Object {
	values := value.Object{}
	for name, text := range texts {
		values[name] = wire.Scalar(c.Attribute(name).Type, text)
	}
	return values
}

// hasValues is false if there are none to have.
func (c caller) hasValues(object any, texts map[string]string) bool {
	for name, v := range c.typed(texts) {
		if !value.Equal(value.At(object, name), v) {
			return false
		}
	}
	return len(texts) > 0
}

// showsValues is hasValues for a read, which may leave out a switch that is off.
func (c caller) showsValues(now remoteObject, texts map[string]string) bool {
	shown := now.decoded
	for name := range texts {
		a := c.Attribute(name)
		if shown != nil && a.Type == api.Boolean && a.Carried(api.Read) && value.At(shown, name) == nil {
			shown = value.With(shown, []string{name}, a.Default == "true")
		}
	}
	return c.hasValues(shown, texts)
}

func (c caller) changesLists(op *api.Operation, change wire.Change) bool {
	for i, part := range op.ListParts() {
		if len(c.elementsFor(part, i < len(op.Removes), change)) > 0 {
			return true
		}
	}
	return false
}

// elementsFor lists what a list loses, or else gains. If the change has a read, that is only what is left to do.
func (c caller) elementsFor(part api.ListPart, isRemoval bool, change wire.Change) []any {
	a := c.Attribute(part.Attribute)
	prior := value.At(change.Prior, a.Name)
	list := wire.ChangeOfList(a, value.At(change.Planned, a.Name), prior)
	if change.OnServer != nil && a.Carried(api.Read) {
		shown, _ := wire.Decode(a, value.At(change.OnServer, a.Key(api.Read)...))
		list = list.Remaining(a, prior, shown)
	}
	if isRemoval {
		return list.Lost
	}
	return list.Gained
}

// isDone reports whether a read leaves a partial call nothing to do. An API may refuse to do a thing twice.
func (c caller) isDone(op *api.Operation, change wire.Change, now remoteObject) bool {
	change.OnServer = now.wire
	isSwitched := len(op.Sets) == 0 || c.showsValues(now, op.Sets)
	return c.isPartial(op) && now.decoded != nil && isSwitched && !c.changesLists(op, change)
}

// withListParts puts what lists gain and lose in a call's body, or in its arguments.
func (c caller) withListParts(op *api.Operation, change wire.Change, body any) (*api.Operation, any, error) {
	if len(op.ListParts()) == 0 {
		return op, body, nil
	}
	filled := *op
	filled.Arguments = slices.Clone(op.Arguments)
	for _, part := range op.ListParts() {
		if body != nil {
			body = value.Without(body, c.Attribute(part.Attribute).Key(api.Update))
		}
	}
	// One key may take both what is lost and what is gained, with a mark on each element.
	byKey := map[string][]any{}
	for i, part := range op.ListParts() {
		a, isRemoval := c.Attribute(part.Attribute), i < len(op.Removes)
		sent := wire.EncodeElements(a, part, c.elementsFor(part, isRemoval, change), isRemoval)
		if slices.ContainsFunc(sent, value.IsBlank) {
			return nil, nil, fmt.Errorf("nothing was sent, since nothing says which element of %s is meant", a.Name)
		}
		switch {
		case len(sent) == 0:
		case part.Parameter != "":
			for j := range filled.Arguments {
				if filled.Arguments[j].Name == part.Parameter {
					filled.Arguments[j].Values = client.Texts(sent)
				}
			}
		case part.OneByOne:
			body = putAt(body, part.Key, sent[0])
		default:
			byKey[part.Key] = append(byKey[part.Key], sent...)
			body = putAt(body, part.Key, byKey[part.Key])
		}
	}
	return &filled, body, nil
}

// withMarks completes the elements that an update sends back, where every request needs a mark on each.
func (c caller) withMarks(body value.Object) value.Object {
	for _, op := range c.Updates {
		for _, part := range op.Adds {
			keys := c.Attribute(part.Attribute).Key(api.Update)
			elements := slices.Clone(value.Elements(value.At(body, keys...)))
			for i := range elements {
				elements[i] = wire.WithConstants(elements[i], part.Fields)
			}
			if len(elements) > 0 {
				body = value.With(body, keys, elements)
			}
		}
	}
	return body
}

// putAt puts a value at a dotted path of a body. With no path, it is the body.
func putAt(body any, path string, v any) any {
	if path == "" {
		return v
	}
	return value.With(body, value.Steps(path), v)
}

// A resource with a SharedList is nothing but some elements of its parent's list, which their keys tell from the rest.

// lacksOurElements reports whether a read has none of the elements that the values have.
func (c caller) lacksOurElements(values, shown any) bool {
	a := c.Attribute(c.Wire.SharedList)
	ours, onServer := value.Elements(value.At(values, a.Name)), value.Elements(value.At(shown, a.Name))
	isOnServer := func(element any) bool { return wire.IndexOf(a, element, onServer) >= 0 }
	return c.Wire.SharedList != "" && len(ours) > 0 && !slices.ContainsFunc(ours, isOnServer)
}

// mustTakeNoElement stops a change that would take over an element which is somebody else's.
func (c caller) mustTakeNoElement(change wire.Change, shown any) error {
	if c.Wire.SharedList == "" || c.Wire.AdoptExisting {
		return nil
	}
	a := c.Attribute(c.Wire.SharedList)
	prior := value.Elements(value.At(change.Prior, a.Name))
	for _, element := range value.Elements(value.At(change.Planned, a.Name)) {
		isTaken := slices.ContainsFunc(value.Elements(value.At(shown, a.Name)), func(onServer any) bool {
			return isRespeltKey(a, element, onServer) && !slices.ContainsFunc(prior, func(old any) bool {
				return isRespeltKey(a, old, onServer)
			})
		})
		if isTaken {
			var key []string
			for _, name := range a.KeyedBy {
				key = append(key, name+" "+value.JSON(value.At(element, name)))
			}
			return existsError{fmt.Errorf("%s has an element with %s already, which is not this %s's, "+
				"so nothing was sent. To manage it here, import it", a.Name, strings.Join(key, " and "), c.Name)}
		}
	}
	return nil
}

// isRespeltKey is lenient, since to overlook an element would overwrite it.
func isRespeltKey(a api.Attribute, ours, theirs any) bool {
	return !slices.ContainsFunc(a.KeyedBy, func(name string) bool {
		return !wire.IsRespelt(value.Text(value.At(ours, name)), value.Text(value.At(theirs, name)))
	})
}
