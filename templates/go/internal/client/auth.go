package client

import (
	"cmp"
	"encoding/base64"
	"net/http"
	"net/url"
	"sync"

	"golang.org/x/oauth2"

	"providergen.invalid/terraform/internal/api"
)

// Credential is one way to authenticate, with its values.
type Credential struct {
	// Kind is bearer, basic, api_key, client_credentials, password or login.
	Kind string
	// In is header, query or cookie.
	In, Parameter, Prefix string
	TokenURL              string
	Scopes                []string
	// TokenParameters go with an OAuth2 request for a token.
	TokenParameters map[string]string
	User, Secret    string
	// ClientID and ClientSecret are those of the password flow.
	ClientID, ClientSecret string
	Login                  api.Login
}

func (c Credential) secrets() []string {
	return []string{c.Secret, c.basic(), c.ClientSecret}
}

func (c Credential) basic() string {
	return base64.StdEncoding.EncodeToString([]byte(c.User + ":" + c.Secret))
}

// signer adds credentials at the last moment, so that no URL in an error or a log holds one.
type signer struct {
	next        http.RoundTripper
	credentials []Credential
	headers     map[string]string
	tokens      map[int]*renewing
	// issued holds each token as a key, to keep it out of messages.
	issued sync.Map
}

func newSigner(next http.RoundTripper, o Options) *signer {
	s := &signer{next: next, credentials: o.Credentials, headers: o.Headers, tokens: map[int]*renewing{}}
	// A gateway that wants the extra headers is in front of the token's URL too.
	fetcher := tokenClient(&signer{next: next, headers: o.Headers})
	for i, c := range o.Credentials {
		if fetch := c.tokenFetcher(fetcher); fetch != nil {
			s.tokens[i] = &renewing{fetch: fetch, turn: make(chan struct{}, 1)}
		}
	}
	return s
}

// unsent is the failure of a request that never left.
type unsent struct{ error }

func (u unsent) Unwrap() error { return u.error }

// RoundTrip tries once more with a new token if the API no longer takes the one that it issued.
func (s *signer) RoundTrip(req *http.Request) (*http.Response, error) {
	for attempt := 0; ; attempt++ {
		signed, used, err := s.sign(req)
		if err != nil {
			return nil, err
		}
		if attempt > 0 && req.GetBody != nil {
			if signed.Body, err = req.GetBody(); err != nil {
				return nil, unsent{err}
			}
		}
		resp, err := s.next.RoundTrip(signed)
		if err != nil {
			return nil, err
		}
		if resp.Request = req; resp.StatusCode != http.StatusUnauthorized || attempt > 0 || len(used) == 0 {
			return resp, nil
		}
		resp.Body.Close()
		for source, token := range used {
			source.forget(token)
		}
	}
}

// sign also returns the tokens that it used.
func (s *signer) sign(req *http.Request) (*http.Request, map[*renewing]*oauth2.Token, error) {
	signed, used := req.Clone(req.Context()), map[*renewing]*oauth2.Token{}
	for name, text := range s.headers {
		if http.CanonicalHeaderKey(name) == "Cookie" {
			addCookies(signed.Header, text)
		} else {
			signed.Header.Set(name, text)
		}
	}
	for i, c := range s.credentials {
		name, text := cmp.Or(c.Parameter, "Authorization"), c.Prefix+c.Secret
		// Where two schemes use one header or parameter, the first has it.
		isHeader := c.In != "query" && c.In != "cookie"
		if c.In == "query" && signed.URL.Query().Has(name) || isHeader && signed.Header.Get(name) != "" {
			continue
		}
		switch source := s.tokens[i]; {
		case source != nil:
			token, err := source.token(req.Context())
			if err != nil {
				return nil, nil, unsent{err}
			}
			s.issued.Store(token.AccessToken, nil)
			used[source], text = token, c.Prefix+token.AccessToken
			if c.Parameter == "" {
				text = cmp.Or(c.Prefix, "Bearer ") + token.AccessToken
			}
		case c.Kind == "basic":
			text = "Basic " + c.basic()
		case c.Kind == "bearer":
			text = "Bearer " + c.Secret
		}
		switch c.In {
		case "query":
			signed.URL.RawQuery = joinQuery(signed.URL.RawQuery, url.Values{name: {text}}.Encode())
		case "cookie":
			addCookies(signed.Header, (&http.Cookie{Name: name, Value: text}).String())
		default:
			signed.Header.Set(name, text)
		}
	}
	return signed, used, nil
}
