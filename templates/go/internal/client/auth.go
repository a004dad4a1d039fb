package client

import (
	"context"
	"encoding/base64"
	"errors"
	"net/http"
	"net/url"
	"sync"
	"time"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"
)

// Credential is one way to authenticate, with its values.
type Credential struct {
	// Kind is bearer, basic, api_key or client_credentials.
	Kind string
	// In is header, query or cookie.
	In, Parameter, Prefix string
	TokenURL              string
	Scopes                []string
	User, Secret          string
}

func (c Credential) secrets() []string {
	if c.Kind == "basic" {
		return []string{c.Secret, c.basic()}
	}
	return []string{c.Secret}
}

func (c Credential) basic() string {
	return base64.StdEncoding.EncodeToString([]byte(c.User + ":" + c.Secret))
}

// signer adds credentials at the last moment, so that no URL in an error or a log holds one.
type signer struct {
	next        http.RoundTripper
	credentials []Credential
	tokens      map[int]oauth2.TokenSource
	// issued holds each OAuth2 token as a key, to keep it out of messages.
	issued sync.Map
}

func newSigner(next http.RoundTripper, credentials []Credential) *signer {
	s := &signer{next: next, credentials: credentials, tokens: map[int]oauth2.TokenSource{}}
	fetcher := &http.Client{Transport: next, CheckRedirect: checkRedirect, Timeout: time.Minute}
	for i, c := range credentials {
		if c.Kind == "client_credentials" {
			config := clientcredentials.Config{ClientID: c.User, ClientSecret: c.Secret, TokenURL: c.TokenURL, Scopes: c.Scopes}
			s.tokens[i] = config.TokenSource(context.WithValue(context.Background(), oauth2.HTTPClient, fetcher))
		}
	}
	return s
}

// unsent is the failure of a request that never left.
type unsent struct{ error }

func (u unsent) Unwrap() error { return u.error }

func (s *signer) RoundTrip(req *http.Request) (*http.Response, error) {
	signed := req.Clone(req.Context())
	for i, c := range s.credentials {
		// Where two schemes use one header, the first has it.
		header, text := "Authorization", "Bearer "+c.Secret
		switch {
		case c.Kind == "api_key" && c.In == "query":
			if !signed.URL.Query().Has(c.Parameter) {
				signed.URL.RawQuery = joinQuery(signed.URL.RawQuery, url.Values{c.Parameter: {c.Prefix + c.Secret}}.Encode())
			}
			continue
		case c.Kind == "api_key" && c.In == "cookie":
			signed.AddCookie(&http.Cookie{Name: c.Parameter, Value: c.Prefix + c.Secret})
			continue
		case c.Kind == "api_key":
			header, text = c.Parameter, c.Prefix+c.Secret
		case c.Kind == "basic":
			text = "Basic " + c.basic()
		}
		if signed.Header.Get(header) != "" {
			continue
		}
		if source := s.tokens[i]; source != nil {
			token, err := source.Token()
			if err != nil {
				return nil, unsent{errors.Join(errors.New("cannot get an OAuth2 token"), err)}
			}
			s.issued.Store(token.AccessToken, nil)
			text = token.Type() + " " + token.AccessToken
		}
		signed.Header.Set(header, text)
	}
	resp, err := s.next.RoundTrip(signed)
	if err == nil {
		resp.Request = req
	}
	return resp, err
}
