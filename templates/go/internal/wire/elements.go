package wire

import (
	"slices"

	"providergen.invalid/terraform/internal/api"
	"providergen.invalid/terraform/internal/value"
)

// ListChange is what a change does to a list that is changed by adding and removing.
type ListChange struct {
	// Gained holds planned elements. One with a key may take the place of an old one.
	Gained, Lost []any
}

// ChangeOfList compares two states of a list. An unknown plan changes nothing.
func ChangeOfList(a api.Attribute, planned, prior any) (change ListChange) {
	if planned == value.Unknown {
		return change
	}
	wanted, before := value.Elements(planned), value.Elements(prior)
	isAmong := func(element any, others []any) bool {
		return slices.ContainsFunc(others, func(other any) bool { return !Differs(a.Element(), element, other) })
	}
	for _, element := range wanted {
		if !isAmong(element, before) && !isAmong(element, change.Gained) {
			change.Gained = append(change.Gained, element)
		}
	}
	for _, old := range before {
		stays := slices.ContainsFunc(wanted, func(element any) bool {
			return !Differs(a.Element(), element, old) || HaveOneKey(a, element, old)
		})
		if !stays {
			change.Lost = append(change.Lost, old)
		}
	}
	return change
}

// Remaining leaves out what the server shows to be done, and has each lost element as the server holds it.
func (c ListChange) Remaining(a api.Attribute, prior, shown any) (left ListChange) {
	onServer := value.Elements(shown)
	for _, old := range c.Lost {
		if i := IndexOf(a, old, onServer); i >= 0 {
			left.Lost = append(left.Lost, onServer[i])
		}
	}
	for _, element := range c.Gained {
		// What an edit takes out of an element, or changes unseen, does not show in this comparison.
		isEdit := len(a.Members) > 0 && IndexOf(a, element, value.Elements(prior)) >= 0
		isHeld := slices.ContainsFunc(onServer, func(other any) bool { return agree(a, element, other) })
		// Another spelling of a lost element is held only until that is removed.
		if isEdit || !isHeld || IndexOf(a, element, left.Lost) >= 0 {
			left.Gained = append(left.Gained, element)
		}
	}
	return left
}

// IndexOf finds one of our elements among others: by its key, or else by all that we know of it.
func IndexOf(a api.Attribute, ours any, others []any) int {
	return slices.IndexFunc(others, func(other any) bool {
		if hasKey(a, ours) {
			return HaveOneKey(a, ours, other)
		}
		return agree(a, ours, other)
	})
}

func agree(a api.Attribute, ours, theirs any) bool {
	hits, misses := likeness(a.Element(), ours, theirs)
	return hits > 0 && misses == 0
}

func hasKey(a api.Attribute, element any) bool {
	isUnset := func(name string) bool { return !value.IsSet(value.At(element, name)) }
	return len(a.KeyedBy) > 0 && !slices.ContainsFunc(a.KeyedBy, isUnset)
}

// HaveOneKey reports whether two elements of a keyed list stand for the same one.
func HaveOneKey(a api.Attribute, ours, theirs any) bool {
	return hasKey(a, ours) && !slices.ContainsFunc(a.KeyedBy, func(name string) bool {
		m, _ := a.Member(name)
		mine, other := value.At(ours, name), value.At(theirs, name)
		return other == nil || !isEcho(m, mine, other)
	})
}

// EncodeElements gives elements the form in which a call takes them. A removal needs only their keys.
func EncodeElements(a api.Attribute, part api.ListPart, elements []any, isRemoval bool) []any {
	encoded := []any{}
	for _, element := range elements {
		sent := Encode(a.Element(), element, api.Whole)
		if m, ok := a.Member(part.Member); ok {
			sent = Encode(m, value.At(element, m.Name), api.Whole)
		} else if isRemoval && hasKey(a, element) {
			sent = nil
			for _, name := range a.KeyedBy {
				m, _ := a.Member(name)
				sent = value.With(sent, m.Key(api.Update), Encode(m, value.At(element, name), api.Whole))
			}
		}
		encoded = append(encoded, WithConstants(sent, part.Fields))
	}
	return encoded
}

// WithConstants adds the members of a JSON object, whose keys are dotted paths, to a body.
func WithConstants(body any, fields string) any {
	constants, _ := value.Parse([]byte(fields))
	for _, path := range value.Keys(constants) {
		body = value.With(body, value.Steps(path), value.At(constants, path))
	}
	return body
}
