package api

// Wire holds how the API behaves for one resource. docs/api-differences.md explains each setting.
//
// Where a setting lists names, one with a dot is a path from the root of the body. Any other is a
// key in any spelling, at any depth outside lists.
type Wire struct {
	Gone, Retry []Answer
	// InUse holds the refusals of a delete that may pass by themselves.
	InUse []Answer
	// DeletedMark is the attribute that is true, or has a time, once the object has been deleted.
	DeletedMark string
	// SharedList is the parent's list, if the resource is nothing but some of its elements.
	SharedList string
	ErrorWhen  []Failure
	// IDFrom lists where a create's id is looked for: body, location, text, list, or a path after "$.".
	IDFrom []string
	// MatchBy holds the attributes by which the resource is found in the list before its id is known.
	MatchBy []string

	// ListsFirst says that the id may have to come from the list, so that is read before the create too.
	ListsFirst                      bool
	CreateOverwrites, AdoptExisting bool
	// NeverOverwrites says that a second create under one name is refused, or makes a second object.
	NeverOverwrites bool
	// HasNoName says that MatchBy holds only required values, which several objects may share.
	HasNoName bool
	// Promises201 says that the spec gives no other status for a create that succeeds.
	Promises201 bool
	// Singleton says that the object has no id of its own, and that a delete may only reset it.
	Singleton bool
	// KeepOnDestroy says that the config has `delete: null`.
	KeepOnDestroy bool
	// CloudControl says that the calls go to AWS Cloud Control.
	CloudControl bool
	// CreatedStatus is not 0 if only that status means that a create made something new.
	CreatedStatus int
	Job           Job
	// Paging holds the names that any list may use.
	Paging Paging
	// SecretKeys holds the endings of the keys, in maps and JSON, whose values are secrets.
	SecretKeys []string
	// TimeoutMinutes is 0 for the usual limit on a step.
	TimeoutMinutes int
	// LagSeconds is how long reads may trail a write.
	LagSeconds, MaxPages, MaxMegabytes int
}

// Answer matches a failed call that has one of the statuses, one of the words, and none of Unless.
// An empty list matches anything.
type Answer struct {
	Status                 []int
	Words, Unless, Methods []string
	// Confirm says that the list must agree before the resource counts as gone.
	Confirm bool
}

// Failure matches a 2xx response by the value at a dotted path. With no values, any that is set matches.
type Failure struct {
	Field             string
	Equals, NotEquals []string
}

// Job says how to follow work that outlasts the call which started it.
type Job struct {
	// Headers hold a job's URL.
	Headers []string
	// Steps are those whose response names a job: by its URL at Link, or by its id at ID.
	Steps    []string
	Link, ID string
	// Status, Result and Error are names in the job's body. A result is an object, an id or a URL.
	Status, Result, Error  []string
	Pending, Ready, Failed []string
}

// Paging says how a list goes on.
type Paging struct {
	// Style is page, page_from_zero, offset, offset_from_one, cursor or last_id; or empty for links alone.
	Style, Parameter string
	// Location is query or body.
	Location string
	// Size is the parameter that sets the length of a page.
	Size string
	// Next, Total, Pages and More are names in the body.
	Next, Total, Pages, More []string
}

// Or fills the names that p lacks from usual.
func (p Paging) Or(usual Paging) Paging {
	either := func(own, other []string) []string {
		if own != nil {
			return own
		}
		return other
	}
	p.Next, p.Total, p.More = either(p.Next, usual.Next), either(p.Total, usual.Total), either(p.More, usual.More)
	p.Pages = either(p.Pages, usual.Pages)
	return p
}

// FieldMask is a parameter in the query, or a member of the body.
type FieldMask struct {
	Name, Location string
	IsArray        bool
}

// Login is a call that takes a user name and a password, and returns a token.
type Login struct {
	// UsernameField and PasswordField are keys of the body. With neither, the call has basic authentication.
	UsernameField, PasswordField string
	// TokenField is a dotted path in the response, or the name of one of its headers or cookies.
	TokenField string
	Form       bool
}
