package client

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"providergen.invalid/terraform/internal/value"
)

// renewing keeps a token until it expires or is refused.
type renewing struct {
	fetch func(context.Context) (*oauth2.Token, error)
	// turn is a lock that a cancelled step can stop waiting for.
	turn    chan struct{}
	current atomic.Pointer[oauth2.Token]
}

func (r *renewing) token(ctx context.Context) (*oauth2.Token, error) {
	select {
	case r.turn <- struct{}{}:
		defer func() { <-r.turn }()
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	if current := r.current.Load(); current.Valid() {
		return current, nil
	}
	fresh, err := r.fetch(withoutValues{ctx})
	if err != nil {
		return nil, fmt.Errorf("cannot get a token: %w", err)
	}
	r.current.Store(fresh)
	return fresh, nil
}

// withoutValues ends with the call that needs a token, but does not share its trace.
type withoutValues struct{ context.Context }

func (withoutValues) Value(any) any { return nil }

// forget leaves alone a token that another call has renewed already.
func (r *renewing) forget(refused *oauth2.Token) {
	r.current.CompareAndSwap(refused, nil)
}

// tokenOutage is an answer from the token's server that may pass. The call that needs the token is then repeated.
type tokenOutage struct {
	status string
	header http.Header
}

func (t tokenOutage) Error() string { return "the token's server answered " + t.status }

// outageFinder makes an error of such an answer, which the OAuth library would take for a refusal.
type outageFinder struct{ next http.RoundTripper }

func (f outageFinder) RoundTrip(req *http.Request) (*http.Response, error) {
	resp, err := f.next.RoundTrip(req)
	if err == nil &&
		(resp.StatusCode >= http.StatusInternalServerError || resp.StatusCode == http.StatusTooManyRequests) {
		resp.Body.Close()
		return nil, tokenOutage{resp.Status, resp.Header}
	}
	return resp, err
}

func tokenClient(transport http.RoundTripper) *http.Client {
	return &http.Client{Transport: outageFinder{transport}, CheckRedirect: checkRedirect, Timeout: time.Minute}
}

// tokenFetcher is nil for a credential that is sent as it is.
func (c Credential) tokenFetcher(fetcher *http.Client) func(context.Context) (*oauth2.Token, error) {
	switch c.Kind {
	case "client_credentials", "password":
		grant := c.grant()
		return func(ctx context.Context) (*oauth2.Token, error) {
			token, err := grant.Token(context.WithValue(ctx, oauth2.HTTPClient, fetcher))
			if err != nil {
				return nil, err
			}
			return token, c.checkType(token)
		}
	case "login":
		return func(ctx context.Context) (*oauth2.Token, error) { return c.logIn(ctx, fetcher) }
	}
	return nil
}

// grant serves the password flow too, for which the library's own call takes no further parameters.
func (c Credential) grant() *clientcredentials.Config {
	grant := &clientcredentials.Config{
		ClientID: c.User, ClientSecret: c.Secret, TokenURL: c.TokenURL, Scopes: c.Scopes, EndpointParams: url.Values{},
	}
	for name, text := range c.TokenParameters {
		grant.EndpointParams.Set(name, text)
	}
	if c.Kind == "password" {
		grant.ClientID, grant.ClientSecret = c.ClientID, c.ClientSecret
		grant.EndpointParams.Set("grant_type", "password")
		grant.EndpointParams.Set("username", c.User)
		grant.EndpointParams.Set("password", c.Secret)
		if c.ClientSecret == "" {
			grant.AuthStyle = oauth2.AuthStyleInParams
		}
	}
	return grant
}

// checkType refuses a token that the provider does not know how to present, as RFC 6749 7.1 requires.
func (c Credential) checkType(token *oauth2.Token) error {
	if c.Prefix != "" || strings.HasPrefix(strings.ToLower(token.Type()), "bearer") {
		return nil
	}
	return fmt.Errorf("the server issued one of type %q, and the provider only knows how to send a bearer token. "+
		"prefix under provider.auth in providergen's config says what to put before another kind", token.TokenType)
}

func (c Credential) logIn(ctx context.Context, fetcher *http.Client) (*oauth2.Token, error) {
	var r Request
	for key, text := range map[string]string{c.Login.UsernameField: c.User, c.Login.PasswordField: c.Secret} {
		if key != "" {
			r.Body = value.With(r.Body, value.Steps(key), text)
		}
	}
	if c.Login.Form {
		r.MediaType = "application/x-www-form-urlencoded"
	}
	body, _ := r.encode()
	target := strings.ReplaceAll(c.TokenURL, "%7Busername%7D", Escape(c.User))
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, target, bytes.NewReader(body.rest))
	if err != nil {
		return nil, err
	}
	if r.Body == nil {
		req.SetBasicAuth(c.User, c.Secret)
	} else {
		req.Header.Set("Content-Type", body.mediaType)
	}
	resp, err := fetcher.Do(req)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	text, _ := io.ReadAll(io.LimitReader(resp.Body, 1<<20))
	if resp.StatusCode/100 != 2 {
		return nil, fmt.Errorf("the login answered %s: %s", resp.Status, text)
	}
	answer, _ := value.Parse(text)
	found, _ := value.Follow(answer, c.Login.TokenField).(string)
	token := &oauth2.Token{AccessToken: cmp.Or(found, resp.Header.Get(c.Login.TokenField))}
	for _, cookie := range resp.Cookies() {
		if token.AccessToken == "" && cookie.Name == c.Login.TokenField {
			token.AccessToken = cookie.Value
		}
	}
	if token.AccessToken == "" {
		return nil, fmt.Errorf("the login's response has no %q. Its keys are: %s. "+
			"token_field in providergen's config says where the token is",
			c.Login.TokenField, strings.Join(value.Keys(answer), ", "))
	}
	if seconds, err := strconv.Atoi(value.Text(value.Find(answer, "expires_in"))); err == nil && seconds > 0 {
		token.Expiry = time.Now().Add(time.Duration(seconds) * time.Second)
	}
	return token, nil
}
