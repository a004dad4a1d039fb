package engine

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"providergen.invalid/terraform/internal/api"
	"providergen.invalid/terraform/internal/value"
	"providergen.invalid/terraform/internal/wire"
)

// input is an attribute that users can set, and that reads show.
type input struct {
	api.Attribute
	path []string
}

func (in input) name() string { return strings.Join(in.path, ".") }

// inputs lists those that have a value, with the members of an object in its place.
func (c caller) inputs(holder api.Attribute, at []string, values any) (found []input) {
	for _, a := range holder.Members {
		in, v := input{a, append(slices.Clip(at), a.Name)}, value.At(values, a.Name)
		switch {
		case a.Flag == api.Computed || !a.Carried(api.Read) || !value.IsSet(v) ||
			slices.Contains(c.Identity, in.name()):
		case a.Type == api.Object && !a.IsUnion:
			found = append(found, c.inputs(a, in.path, v)...)
		default:
			found = append(found, in)
		}
	}
	return found
}

// isDefault reports whether a value is what the server gives an input that it is not sent.
func (c caller) isDefault(in input, v any) bool {
	isStated := in.Default == value.JSON(v) || in.ClearWith == value.JSON(v)
	return value.IsZero(v) || isStated || c.result.Memory.Defaults[in.name()] == wire.Digest(v)
}

// noteDefaults remembers what a read shows for the inputs that nobody has set.
func (c caller) noteDefaults(sent, shown any) {
	for _, in := range c.inputs(c.Root(), nil, shown) {
		v := value.At(shown, in.path...)
		if !value.IsSet(value.At(sent, in.path...)) && (!value.IsZero(v) || v == false) && !in.Sensitive {
			c.result.Memory.Defaults = with(c.result.Memory.Defaults, in.name(), wire.Digest(v))
		}
	}
}

// erased lists the inputs that a write has reset, though the change left them alone. Any other
// value that has moved is taken for one that the server derives, and is noted as that.
func (c caller) erased(change wire.Change, before, after any) (found []input) {
	known := &c.result.Memory
	for _, in := range c.inputs(c.Root(), nil, before) {
		was, is := value.At(before, in.path...), value.At(after, in.path...)
		isSame := value.Equal(was, is) || value.IsZero(was) && value.IsZero(is) || !wire.Differs(in.Attribute, was, is)
		_, hasKnownDefault := known.Defaults[in.name()]
		switch {
		case isSame:
		case c.isChanged(change, in):
			found = append(found, erasedKeys(change, in, was, is)...)
		case c.followsChange(change, in.name(), was, is):
		case value.IsZero(is) || hasLostElements(was, is) && value.IsSet(value.At(change.Planned, in.path...)):
			found = append(found, in)
		case slices.Contains(known.Derived, in.name()):
		case c.isDefault(in, is) || in.Type == api.Boolean && !hasKnownDefault:
			found = append(found, in)
		default:
			known.Derived = including(known.Derived, in.name())
		}
	}
	return found
}

// erasedKeys lists the server's own keys that a change to a map has taken with it.
func erasedKeys(change wire.Change, in input, was, is any) (found []input) {
	planned, prior := value.At(change.Planned, in.path...), value.At(change.Prior, in.path...)
	if in.Type != api.Map || !value.IsSet(planned) || prior == nil {
		return nil
	}
	for _, key := range value.Keys(was) {
		isServers := value.At(planned, key) == nil && value.At(prior, key) == nil
		if isServers && !value.IsZero(value.At(was, key)) && value.At(is, key) == nil {
			element := in.Element()
			element.Name = ""
			found = append(found, input{element, append(slices.Clip(in.path), key)})
		}
	}
	return found
}

// hasLostElements reports whether a list of plain values has become a part of what it was.
func hasLostElements(was, is any) bool {
	before, after := value.Elements(was), value.Elements(is)
	return len(after) < len(before) && !slices.ContainsFunc(after, func(element any) bool {
		isSame := func(other any) bool { return value.Equal(element, other) }
		return value.Members(element) != nil || !slices.ContainsFunc(before, isSame)
	})
}

// restore plans the old value of each input that a write has erased, and reports whether there is a new one.
// From then on, every update sends those along with all that is configured.
func (u *updating) restore(w *write) (isRestoring bool) {
	u.lost = slices.DeleteFunc(u.erased(w.planned, w.original.decoded, u.last.decoded), func(in input) bool {
		// If the write's own answer still had the value, somebody else has changed it since.
		return value.Equal(value.At(w.reply, in.path...), value.At(w.original.decoded, in.path...))
	})
	for _, in := range u.lost {
		old := value.At(w.original.decoded, in.path...)
		isManaged := value.IsSet(value.At(w.planned.Planned, in.path...))
		canSend := w.op == u.Update && u.Attribute(in.path[0]).Carried(api.Update)
		if !canSend || slices.Contains(w.restored, in.name()) || !isManaged && wire.HoldsMask(in.Attribute, old) {
			continue
		}
		latest := value.At(u.last.decoded, in.path...)
		if !isManaged || hasLostElements(old, latest) && !wire.HoldsMask(in.Attribute, old) {
			w.change.Planned = value.With(w.change.Planned, in.path, old)
		}
		u.applied = value.With(u.applied, in.path, value.At(u.last.decoded, in.path...))
		w.restored, u.needed, isRestoring = append(w.restored, in.name()), including(u.needed, in.path[0]), true
	}
	if !isRestoring {
		return false
	}
	for _, a := range u.Attributes {
		isConfigured := a.Flag != api.Computed && value.IsSet(value.At(w.planned.Planned, a.Name))
		if isConfigured && a.Carried(api.Update) && a.OnChange == api.Send && w.takes(a.Name) {
			u.needed = including(u.needed, a.Name)
		}
	}
	w.change.Needed = including(w.change.Needed, u.needed...)
	return true
}

// acceptLossOfServersOwn is for a restore that the API has refused. An unconfigured value was nobody's to lose if
// the server gave it by itself, or if it names something that has gone with the change.
func (u *updating) acceptLossOfServersOwn(w *write, namesWhatIsGone bool) {
	u.lost = slices.DeleteFunc(u.lost, func(in input) bool {
		isConfigured := value.IsSet(value.At(w.planned.Planned, in.path...))
		wasGiven := u.result.Memory.Defaults[in.name()] == wire.Digest(value.At(w.original.decoded, in.path...))
		isServers := in.Flag == api.OptionalComputed && !isConfigured && (wasGiven || namesWhatIsGone)
		return isServers && slices.Contains(w.restored, in.name())
	})
}

// withNewer adds to the read from before an update what somebody else has set since.
func (c caller) withNewer(before, now remoteObject) remoteObject {
	for _, in := range c.inputs(c.Root(), nil, now.decoded) {
		// A collection may have lost a part to our own write.
		v := value.At(now.decoded, in.path...)
		if !c.isDefault(in, v) && in.Type != api.Boolean && in.Type < api.Object {
			before.decoded = value.With(before.decoded, in.path, v)
		}
	}
	return before
}

// isChanged reports whether the change sets or removes the input, or removes an object around it.
func (c caller) isChanged(change wire.Change, in input) bool {
	for depth := range in.path {
		keys := in.path[:depth+1]
		if value.At(change.Planned, keys...) == nil && value.At(change.Prior, keys...) != nil {
			return true
		}
	}
	return wire.Differs(in.Attribute, value.At(change.Planned, in.path...), value.At(change.Prior, in.path...))
}

// followsChange reports whether a value has repeated another attribute both before and after its change,
// as a slug repeats a name.
func (r Resource) followsChange(change wire.Change, path string, was, is any) bool {
	repeats := func(v, other any) bool {
		text, isText := v.(string)
		otherText, isOtherText := other.(string)
		return value.Equal(v, other) || isText && isOtherText && startsWithWords(text, otherText)
	}
	return slices.ContainsFunc(r.Attributes, func(a api.Attribute) bool {
		old, planned := value.At(change.Prior, a.Name), value.At(change.Planned, a.Name)
		if a.Name == path || a.Type == api.Boolean || value.IsZero(old) || !wire.Differs(a, planned, old) {
			return false
		}
		areBothCleared := value.Equal(was, old) && value.IsZero(is) && value.IsZero(planned)
		return areBothCleared || repeats(was, old) && repeats(is, planned)
	})
}

// startsWithWords reports whether a text begins with the words of another, in any case or punctuation.
func startsWithWords(text, start string) bool {
	words := func(text string) []string {
		return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool {
			return !unicode.IsLetter(r) && !unicode.IsDigit(r)
		})
	}
	all, first := words(text), words(start)
	return len(first) > 0 && len(first) <= len(all) && slices.Equal(all[:len(first)], first)
}

func errErased(inputs []input) error {
	if len(inputs) == 0 {
		return nil
	}
	var names []string
	for _, in := range inputs {
		names = append(names, in.name())
	}
	return fmt.Errorf("the API also reset %s, which the plan did not show, "+
		"and the old value could not be put back. Set it again, "+
		"in the configuration or by hand.\n\nIn providergen's config, `whole_body: true` "+
		"is for an update that erases what it "+
		"leaves out, and `flag: computed` for a value that is the server's own", strings.Join(names, " and "))
}
