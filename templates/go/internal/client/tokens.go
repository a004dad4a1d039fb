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
	"sync"
	"time"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"providergen.invalid/terraform/internal/value"
)

// renewing keeps a token until it expires or is refused.
type renewing struct {
	fetch   func() (*oauth2.Token, error)
	lock    sync.Mutex
	current *oauth2.Token
}

func (r *renewing) token() (*oauth2.Token, error) {
	r.lock.Lock()
	defer r.lock.Unlock()
	if !r.current.Valid() {
		fresh, err := r.fetch()
		if err != nil {
			return nil, fmt.Errorf("cannot get a token: %w", err)
		}
		r.current = fresh
	}
	return r.current, nil
}

// forget leaves alone a token that another call has renewed already.
func (r *renewing) forget(refused *oauth2.Token) {
	r.lock.Lock()
	defer r.lock.Unlock()
	if r.current == refused {
		r.current = nil
	}
}

// tokenFetcher is nil for a credential that is sent as it is.
func (c Credential) tokenFetcher(fetcher *http.Client) func() (*oauth2.Token, error) {
	ctx := context.WithValue(context.Background(), oauth2.HTTPClient, fetcher)
	switch c.Kind {
	case "client_credentials":
		config := clientcredentials.Config{ClientID: c.User, ClientSecret: c.Secret, TokenURL: c.TokenURL, Scopes: c.Scopes}
		return func() (*oauth2.Token, error) { return config.Token(ctx) }
	case "password":
		config := oauth2.Config{ClientID: c.ClientID, ClientSecret: c.ClientSecret, Endpoint: oauth2.Endpoint{TokenURL: c.TokenURL}, Scopes: c.Scopes}
		if c.ClientSecret == "" {
			config.Endpoint.AuthStyle = oauth2.AuthStyleInParams
		}
		return func() (*oauth2.Token, error) { return config.PasswordCredentialsToken(ctx, c.User, c.Secret) }
	case "login":
		return func() (*oauth2.Token, error) { return c.logIn(fetcher) }
	}
	return nil
}

func (c Credential) logIn(fetcher *http.Client) (*oauth2.Token, error) {
	var r Request
	for key, text := range map[string]string{c.Login.UsernameField: c.User, c.Login.PasswordField: c.Secret} {
		if key != "" {
			r.Body = value.With(r.Body, value.Steps(key), text)
		}
	}
	if c.Login.Form {
		r.MediaType = "application/x-www-form-urlencoded"
	}
	body, mediaType, _ := r.encode()
	req, err := http.NewRequest(http.MethodPost, strings.ReplaceAll(c.TokenURL, "%7Busername%7D", url.PathEscape(c.User)), bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	if r.Body == nil {
		req.SetBasicAuth(c.User, c.Secret)
	} else {
		req.Header.Set("Content-Type", mediaType)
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
		return nil, fmt.Errorf("the login's response has no %q. Its keys are: %s. token_field in providergen's config says where the token is",
			c.Login.TokenField, strings.Join(value.Keys(answer), ", "))
	}
	if seconds, err := strconv.Atoi(value.Text(value.Find(answer, "expires_in"))); err == nil && seconds > 0 {
		token.Expiry = time.Now().Add(time.Duration(seconds) * time.Second)
	}
	return token, nil
}
