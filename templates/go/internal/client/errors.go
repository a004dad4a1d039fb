package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"providergen.invalid/terraform/internal/value"
)

// Error is a failed call. Its message holds no secret.
type Error struct {
	// Status is 0 if there was no answer.
	Status int
	// MayHaveHappened is false where the server is known not to have acted.
	MayHaveHappened bool
	message         string
}

func (e *Error) Error() string { return e.message }

// IsGone reports whether err is a 404 or a 410.
func IsGone(err error) bool {
	var failed *Error
	return errors.As(err, &failed) && (failed.Status == http.StatusNotFound || failed.Status == http.StatusGone)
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
	return &Error{MayHaveHappened: arrived, message: call + ": " + c.redact(err.Error())}
}

func (c *Client) refused(call string, answer *Response, text []byte, redirected bool) error {
	var said any = string(text)
	if answer.Body != nil {
		said = answer.Body
	}
	message := fmt.Sprintf("%s: the API answered %d %s", call, answer.Status, http.StatusText(answer.Status))
	if quoted := c.Quote(said); quoted != "" {
		message += ": " + quoted
	}
	return &Error{answer.Status, answer.Status >= 500 || redirected, message}
}

// Quote shows what the API said, on one line of limited length and without secrets.
func (c *Client) Quote(said any) string {
	const limit = 1000
	line := []rune(strings.Join(strings.Fields(c.redact(value.Text(said))), " "))
	if len(line) > limit {
		return string(line[:limit]) + "..."
	}
	return string(line)
}

func (c *Client) redact(text string) string {
	secrets := slices.Clone(c.secrets)
	for token := range c.signer.issued.Range {
		secrets = append(secrets, token.(string))
	}
	var spellings []string
	for _, secret := range secrets {
		// Hiding every "a" would garble the message, and give the secret away.
		if len(secret) >= 4 {
			inJSON := value.JSON(secret)
			spellings = append(spellings, secret, inJSON[1:len(inJSON)-1], url.QueryEscape(secret), url.PathEscape(secret))
		}
	}
	slices.SortFunc(spellings, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	for _, spelling := range spellings {
		text = strings.ReplaceAll(text, spelling, "(sensitive)")
	}
	return text
}
