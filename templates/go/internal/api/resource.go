package api

import "strings"

// Resource is a resource, or a data source, which has Read alone.
type Resource struct {
	// Identity holds the dotted paths of the attributes that address one instance.
	Identity                     []string
	Create, Read, Update, Delete *Operation
	// Updates are further calls, each of which changes the attributes that it takes.
	Updates []*Operation
	// BeforeDelete is a call that the delete needs first. If it has Sets, the usual updates give those values.
	BeforeDelete *Operation
	// List and Parent are asked where a read leaves it in doubt whether the resource exists.
	List, Parent *Operation
	// Pings are other reads. One that succeeds shows that a 404 came from the API itself.
	Pings []*Operation
	// Job reads a job that a write names by its id.
	Job        *Operation
	Wire       Wire
	States     States
	Attributes []Attribute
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

// AllUpdates is the update, if there is one, and then the further ones.
func (r *Resource) AllUpdates() []*Operation {
	if r.Update == nil {
		return r.Updates
	}
	return append([]*Operation{r.Update}, r.Updates...)
}

// Operation is one call to the API.
type Operation struct {
	Method, Path string
	// Server is a URL or a path, where the operation is not below the endpoint.
	Server    string
	Arguments []Argument
	// Filters narrow a list down to the resource. They are sent only to find it by its name.
	Filters []Argument
	// Takes maps each attribute that one of Resource.Updates changes to its key, or to "" for the whole body.
	Takes map[string]string
	// Sets holds the text of the value that the call gives each attribute, without being sent it.
	Sets          map[string]string
	Adds, Removes []ListPart
	// After holds the refusals of a delete for which Resource.BeforeDelete is called. With none, it always is.
	After []Answer
	// ArrayAt holds the keys round an array, of which the body is the one element.
	ArrayAt []string
	// WholeList says that the array replaces the list, so that it has to hold the object's siblings too.
	WholeList bool

	// Encoding is json, merge_patch, json_patch, form, multipart or other; empty without a body.
	Encoding, MediaType, Accept       string
	RequestEnvelope, ResponseEnvelope []string
	// BesideList holds the dotted paths of what a response may still have when it leaves out an empty list.
	BesideList []string
	// Styles says how a parameter or a form's field is written. The name of one in the path is in braces.
	Styles map[string]string
	// Headers, Parameters and Fields are constants. Fields is a JSON object with dotted keys.
	Headers, Parameters map[string]string
	Fields              string
	// PatchPaths are those that a JSON Patch allows, if the spec lists them.
	PatchPaths []string
	// PatchesRead says that a JSON Patch is applied to what a read shows, and not to all that the server holds.
	PatchesRead bool
	// ReadOnly holds the dotted wire paths that SendBack leaves out.
	ReadOnly []string
	// FieldMask is where an update lists the fields that it changes.
	FieldMask FieldMask
	Paging    Paging
	// OnlyChecks says that the spec has a read answer 204 for an object that exists.
	OnlyChecks bool
	// ReturnsFile says that a read answers with the uploaded bytes.
	ReturnsFile bool
	// IdempotencyKey is the header by which the API recognises a repeat of the call.
	IdempotencyKey string
	// Polling is location if the result of a job is at the Location of the call that started it.
	Polling string

	ReturnsList, ReturnsOther, IfMatch, WholeBody, SendBack, RefusesUnknown, ArrayBody bool
}

func (op *Operation) String() string { return op.Method + " " + op.Path }

// Argument fills a parameter, from the attribute at a dotted path or else with a constant.
// In is path, query, header, cookie or body. The body's arguments go outside any envelope.
type Argument struct {
	Name, In, Attribute, Value string
	// Values stands in for Value where the parameter is an array.
	Values []string
}

// States gives the meaning of the values of the attribute that reports progress.
type States struct {
	Attribute                    string
	Pending, Ready, Failed, Gone []string
}
