package client

import (
	"net/http"
	"slices"

	"providergen.invalid/terraform/internal/api"
	"providergen.invalid/terraform/internal/value"
)

// Meaning is what a failed call says about the object, and about the request.
type Meaning uint8

const (
	// Failed says nothing more: the request was not made, or not carried out.
	Failed Meaning = iota
	// Refused: the API found fault with the request, and did nothing.
	Refused
	// Outdated: the object has changed since the version that the request quotes.
	Outdated
	// Postponed: the API did nothing, and wants the same call later.
	Postponed
	// Throttled is Postponed with no word on when. It may be a quota, so the wait has an end.
	Throttled
	// Unsent: no connection could be made.
	Unsent
	// Uncertain: the API may or may not have acted.
	Uncertain
	// Missing: the object may not exist. A gateway or a lack of rights can give the same answer.
	Missing
	// Gone: the config says that this answer is proof that the object does not exist.
	Gone
)

// rule gives the meaning of the answers that it matches.
type rule struct {
	api.Answer
	// namesAWait restricts it to answers that say when to come back.
	namesAWait bool
	means      Meaning
}

func statuses(codes ...int) api.Answer { return api.Answer{Status: codes} }

// rules is the table of what answers mean for one resource. The first rule that matches counts.
func rules(wire api.Wire) []rule {
	table := []rule{{
		statuses(http.StatusForbidden, http.StatusConflict, http.StatusLocked, http.StatusTooManyRequests),
		true, Postponed,
	}}
	for _, answer := range wire.Retry {
		table = append(table, rule{answer, false, Postponed})
	}
	for _, answer := range wire.Gone {
		if !answer.Confirm {
			table = append(table, rule{answer, false, Gone})
		}
	}
	table = append(table,
		rule{statuses(http.StatusTooManyRequests), false, Throttled},
		rule{statuses(http.StatusUnauthorized, http.StatusNotImplemented), false, Failed},
		rule{statuses(http.StatusPreconditionFailed), false, Outdated},
		rule{statuses(http.StatusNotFound, http.StatusGone), false, Missing},
	)
	for _, answer := range wire.Gone {
		table = append(table, rule{answer, false, Missing})
	}
	return table
}

// meaningOf falls back on the class of the status.
func (c *Client) meaningOf(failed *Error) Meaning {
	_, namesAWait := askedWait(failed.header)
	// Any answer may carry a rate limit's headers, and a 409 is not sent because of them.
	if failed.Status == http.StatusConflict || failed.Status == http.StatusLocked {
		namesAWait = failed.header.Get("Retry-After") != ""
	}
	for _, r := range rules(c.wire) {
		if failed.matches(r.Answer) && (namesAWait || !r.namesAWait) {
			return r.means
		}
	}
	if failed.isServerFault() {
		return Uncertain
	}
	return Refused
}

// MayPass reports whether the same call could succeed in a moment.
func (e *Error) MayPass() bool {
	return e.Means == Uncertain || e.Means == Unsent || e.Means == Throttled || e.Means == Missing && e.isServerFault()
}

func (e *Error) isServerFault() bool {
	return e.Status >= http.StatusInternalServerError || e.Status == http.StatusRequestTimeout
}

// IsAmong reports whether the API has answered, and in one of these ways.
func (e *Error) IsAmong(answers []api.Answer) bool {
	return e.Status != 0 && slices.ContainsFunc(answers, e.matches)
}

func (e *Error) matches(a api.Answer) bool {
	return (a.Status == nil || slices.Contains(a.Status, e.Status)) &&
		(a.Methods == nil || value.IsAmong(e.method, a.Methods)) &&
		(a.Words == nil || e.Says(a.Words...)) && !e.Says(a.Unless...)
}

// failureIn returns the field by which a 2xx response says that the call failed, if one does.
func (c *Client) failureIn(body any) string {
	for _, f := range c.wire.ErrorWhen {
		v := value.AtPath(body, f.Field)
		switch {
		case v == nil:
		case f.Equals != nil && !value.IsAmong(v, f.Equals):
		case f.NotEquals != nil && value.IsAmong(v, f.NotEquals):
		case f.Equals != nil || f.NotEquals != nil || !value.IsZero(v):
			return f.Field
		}
	}
	return ""
}
