package client

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// Error is a failed call. Its message holds no secret.
type Error struct {
	// Status is 0 if there was no answer.
	Status int
	Means  Meaning
	// MayHaveHappened is false where the server is known not to have acted.
	MayHaveHappened bool
	// Body is the response's, if that is JSON.
	Body any
	// IsPage says that the response has a body which is not JSON, as that of a proxy would.
	IsPage bool

	message, words, method string
	header                 http.Header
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

// unanswered is the failure of a call that got no response.
func (c *Client) unanswered(ctx context.Context, call string, err error, mayHaveArrived bool) *Error {
	failed := &Error{Means: Unsent}
	if mayHaveArrived {
		failed.Means, failed.MayHaveHappened = Uncertain, true
	}
	if isTLSAlert(err) {
		// With TLS 1.3, a server refuses a client's certificate only after the request has left.
		failed.MayHaveHappened = false
	}
	var outage tokenOutage
	if errors.As(err, &outage) {
		failed.header = outage.header
	}
	if isPermanent(err) || ctx.Err() != nil {
		failed.Means = Failed
	}
	var withURL *url.Error
	if errors.As(err, &withURL) {
		err = withURL.Err
	}
	if ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	failed.message = call + ": " + c.Quote(err.Error())
	return failed
}

// isPermanent reports whether the same call would fail in the same way.
func isPermanent(err error) bool {
	// A token that could not be had for any other cause than the network has been refused.
	var noToken unsent
	if errors.As(err, &noToken) && !errors.As(noToken.error, new(*url.Error)) {
		return true
	}
	isUntrusted := isTLSAlert(err) || errors.As(err, new(*tls.CertificateVerificationError))
	return isUntrusted || errors.Is(err, http.ErrSchemeMismatch) || errors.As(err, new(refusal))
}

func isTLSAlert(err error) bool {
	var network *net.OpError
	return errors.As(err, &network) && network.Op == "remote error" && strings.Contains(err.Error(), "certificate")
}

func (c *Client) refused(call string, answer *Response) *Error {
	var said any = string(answer.Text)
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
	failed := &Error{
		Status:  answer.Status,
		Body:    answer.Body,
		IsPage:  answer.Body == nil && len(bytes.TrimSpace(answer.Text)) > 0,
		message: message,
		words:   asWords(string(answer.Text[:min(len(answer.Text), 10_000)])),
		method:  strings.Fields(call)[0],
		header:  answer.Header,
	}
	failed.Means = c.meaningOf(failed)
	failed.MayHaveHappened = failed.isServerFault() && failed.Means != Postponed
	if answer.IsRedirected {
		// The API took the request. What failed is the read to which it pointed.
		failed.Means, failed.MayHaveHappened = Failed, true
	}
	return failed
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
