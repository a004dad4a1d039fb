package api

import "slices"

// ListPart says where a call takes the elements that a list gains, or those that it loses.
type ListPart struct {
	// Attribute is the list, at the top of the resource.
	Attribute string
	// Key is a dotted path in the body, or empty for the whole body. Parameter stands in for it.
	Key, Parameter string
	// Member is what is sent in place of an element that is an object.
	Member string
	// Fields is a JSON object with constant members of each element.
	Fields string
	// OneByOne says that a call takes one element, and not an array.
	OneByOne bool
}

// Changes reports whether the operation names a top-level attribute as one that it changes.
func (op *Operation) Changes(name string) bool {
	_, isTaken := op.Takes[name]
	_, isSet := op.Sets[name]
	isOfIt := func(part ListPart) bool { return part.Attribute == name }
	return isTaken || isSet || slices.ContainsFunc(op.ListParts(), isOfIt)
}

// ListParts are Removes and then Adds.
func (op *Operation) ListParts() []ListPart {
	return slices.Concat(op.Removes, op.Adds)
}

// SendsArray reports whether the object travels as an element of an array.
func (op *Operation) SendsArray() bool {
	return op.ArrayBody || len(op.ArrayAt) > 0
}
