// Package api describes how a resource travels on the wire. It mirrors model.json.
package api

import (
	"cmp"
	"slices"
)

// Type is an attribute's type.
type Type uint8

// The types. JSON is a string in Terraform and any value on the wire.
const (
	String Type = iota
	Integer
	Number
	Boolean
	Object
	List
	Set
	Map
	JSON
)

func (t Type) String() string {
	return [...]string{
		"a string", "an integer", "a number", "a boolean", "an object", "a list", "a set", "a map", "JSON",
	}[t]
}

// Flag says who sets an attribute.
type Flag uint8

// The flags.
const (
	Optional Flag = iota
	Required
	OptionalComputed
	Computed
)

// Step is one operation of a resource, or several joined with |.
type Step uint8

// The steps.
const (
	Create Step = 1 << iota
	Read
	Update
	Delete
	// Whole stands for a request that takes every input, whichever steps carry it.
	Whole
)

// OnChange says what a change to a configured value does.
type OnChange uint8

// Send is the usual update. Store only records the change, and Refuse needs a hook.
const (
	Send OnChange = iota
	Replace
	Store
	Refuse
)

// Attribute is one attribute, with its members.
type Attribute struct {
	Name string
	// Wire is empty for an attribute that the body does not hold.
	Wire, CreateWire, UpdateWire, ReadWire string
	// ReadPath is where responses hold it, if not under its own key.
	ReadPath []string
	// Parents are the keys of flattened objects around it.
	Parents  []string
	Type     Type
	Elements []Type
	Flag     Flag
	In       Step
	OnChange OnChange
	// Default is JSON.
	Default string
	// ReadFrom is the member that holds the value where an object comes back.
	ReadFrom     string
	WriteOnlyFor string
	FormerNames  []string
	// Upload is set if the value is sent as a file.
	Upload Upload

	Sensitive, ReturnedOnce, MayBeAbsent, InEveryUpdate, Merges, KeepSlashes, IsUnion bool
	// NullWhenUnset says that requests need its key, even with no value.
	NullWhenUnset bool
	// HasServerDefault says that a value which an import finds may be the server's own, though the flag is Optional.
	HasServerDefault bool
	// Stable says that no update changes what the server has set.
	Stable bool
	// Clear lists the ways to remove a value, in the order to try them: omit, null, empty and default.
	Clear []string
	// ClearWith is the JSON that the way named default sends.
	ClearWith string
	// CompareAs is timestamp, duration, quantity or json, for a string that is compared by its meaning.
	CompareAs string
	// Unquoted lists which of integer, number and boolean a string is sent as, where it reads as one.
	Unquoted []string
	// Transformed says that the server may show any value in place of the one that it is sent.
	Transformed bool

	AnyCase, AnyWhitespace, Unordered, ServerAdds bool
	// Strip is a pattern that is left out when strings are compared.
	Strip      string
	UnreadKeys []string
	// KeyedBy holds the members that tell the elements of a list apart.
	KeyedBy []string

	Members []Attribute
}

// Key is its place in the body of a step, inside whatever holds it.
func (a Attribute) Key(step Step) []string {
	name := a.Wire
	switch {
	case step == Create:
		name = cmp.Or(a.CreateWire, name)
	case step == Update:
		name = cmp.Or(a.UpdateWire, name)
	case step == Read && a.ReadPath != nil:
		return a.ReadPath
	case step == Read:
		name = cmp.Or(a.ReadWire, name)
	}
	return append(slices.Clip(a.Parents), name)
}

// Carried reports whether the body of a step holds it.
func (a Attribute) Carried(step Step) bool {
	return a.Wire != "" && a.In&step != 0
}

// Element describes one element of a collection.
func (a Attribute) Element() Attribute {
	a.Type, a.Elements = a.Elements[0], a.Elements[1:]
	a.Default, a.ServerAdds, a.UnreadKeys, a.MayBeAbsent = "", false, nil, false
	return a
}

// Member returns the member with the given name.
func (a Attribute) Member(name string) (Attribute, bool) {
	for _, member := range a.Members {
		if member.Name == name {
			return member, true
		}
	}
	return Attribute{}, false
}
