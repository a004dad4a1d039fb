package api

import "strings"

// Resource is a resource, or a data source, which has Read alone.
type Resource struct {
	// Identity holds the dotted paths of the attributes that address one instance.
	Identity                     []string
	Create, Read, Update, Delete *Operation
	States                       States
	Attributes                   []Attribute
}

// Root describes the resource as one object.
func (r *Resource) Root() Attribute {
	return Attribute{Type: Object, Flag: Required, Members: r.Attributes}
}

// Attribute returns the attribute at a dotted path.
func (r *Resource) Attribute(path string) Attribute {
	found := r.Root()
	for name := range strings.SplitSeq(path, ".") {
		found, _ = found.Member(name)
	}
	return found
}

// Operation is one call to the API.
type Operation struct {
	Method, Path string
	Arguments    []Argument
	// Encoding is json, merge_patch, json_patch, form, multipart or other; empty without a body.
	Encoding, MediaType               string
	RequestEnvelope, ResponseEnvelope []string
	// PatchPaths are those that a JSON Patch allows, if the spec lists them.
	PatchPaths []string
	// PagingStyle is page, page_from_zero, offset, cursor or last_id.
	PagingStyle, PagingParameter string

	ReturnsList, ReturnsOther, IfMatch, WholeBody bool
}

// Argument fills a parameter, from the attribute at a dotted path or else with a constant.
type Argument struct {
	Name, In, Attribute, Value string
}

// States gives the meaning of the values of the attribute that reports progress.
type States struct {
	Attribute                    string
	Pending, Ready, Failed, Gone []string
}
