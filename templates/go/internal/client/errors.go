package client

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"providergen.invalid/terraform/internal/api"
	"providergen.invalid/terraform/internal/value"
)

// Error is a failed call. Its message holds no secret.
type Error struct {
	// Status is 0 if there was no answer.
	Status int
	// MayHaveHappened is false where the server is known not to have acted.
	MayHaveHappened bool
	// IsJSON and IsEmpty describe the response's body.
	IsJSON, IsEmpty bool

	message, words, method string
	// redirected: the answer is not to the request that was sent.
	redirected bool
	header     http.Header
}

// AsError returns the failed call in err, or one with no status if there is none.
func AsError(err error) *Error {
	failed := &Error{}
	errors.As(err, &failed)
	return failed
}

func (e *Error) Error() string { return e.message }

// IsGone reports whether err is a 404 or a 410.
func IsGone(err error) bool {
	status := AsError(err).Status
	return status == http.StatusNotFound || status == http.StatusGone
}

func (c *Client) unanswered(ctx context.Context, call string, err error) error {
	arrived := !neverLeft(err)
	var withURL *url.Error
	if errors.As(err, &withURL) {
		err = withURL.Err
	}
	if ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	return &Error{MayHaveHappened: arrived, message: call + ": " + c.Quote(err.Error())}
}

func (c *Client) refused(call string, answer *Response, text []byte, redirected bool) *Error {
	var said any = string(text)
	if answer.Body != nil {
		said = answer.Body
	}
	message := fmt.Sprintf("%s: the API answered %d %s", call, answer.Status, http.StatusText(answer.Status))
	if field := c.failureIn(answer.Body); field != "" && answer.Status/100 == 2 {
		message += fmt.Sprintf(`, but its %q reports a failure (see error_when in providergen's config)`, field)
	}
	if quoted := c.Quote(said); quoted != "" {
		message += ": " + quoted
	}
	return &Error{
		Status: answer.Status, MayHaveHappened: answer.Status >= 500 || redirected,
		IsJSON: answer.Body != nil, IsEmpty: len(bytes.TrimSpace(text)) == 0,
		message: message, words: asWords(string(text[:min(len(text), 10_000)])), method: strings.Fields(call)[0], header: answer.Header, redirected: redirected,
	}
}

// failureIn returns the field by which a 2xx response says that the call failed, if one does.
func (c *Client) failureIn(body any) string {
	for _, f := range c.wire.ErrorWhen {
		v := value.At(body, value.Steps(f.Field)...)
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

var wordBreak = regexp.MustCompile(`(\p{Ll})(\p{Lu})|[^\pL\pN]+`)

// asWords spells NotFound, not_found and "Not found." alike, with a space at each end.
func asWords(text string) string {
	return " " + strings.ToLower(strings.TrimSpace(wordBreak.ReplaceAllString(text, "$1 $2"))) + " "
}

// Says reports whether the response's body has any of these phrases.
func (e *Error) Says(phrases ...string) bool {
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(e.words, asWords(phrase)) })
}

// Matches reports whether the API gave this answer.
func (e *Error) Matches(a api.Answer) bool {
	return e.Status != 0 && (a.Status == nil || slices.Contains(a.Status, e.Status)) &&
		(a.Methods == nil || value.IsAmong(e.method, a.Methods)) && (a.Words == nil || e.Says(a.Words...)) && !e.Says(a.Unless...)
}
