package engine

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"

	"providergen.invalid/terraform/internal/client"
	"providergen.invalid/terraform/internal/value"
)

var errSchemasOnly = errors.New("this provider serves schemas only, because its source describes no HTTP API. " +
	"Nothing was changed. Use its schema packages in a provider that implements the operations")

// Auth is a scheme, with the provider attributes that hold its values.
type Auth struct {
	Kind, In, Parameter, Prefix, TokenURL string
	Scopes, Attributes                    []string
}

// Setting is a provider attribute, with the environment variable behind it.
type Setting struct {
	Attribute, Variable string
}

// Provider says how to reach the API.
type Provider struct {
	// SchemasOnly is set where the spec describes no HTTP API.
	SchemasOnly bool
	// Endpoint is the spec's server, for when none is configured.
	Endpoint string
	Auth     []Auth
	Settings []Setting
	// Transport is a hook that wraps every call, given the provider's configuration.
	Transport func(config map[string]any, next http.RoundTripper) http.RoundTripper
	UserAgent string
	Log       client.Log
}

// Connection is a client, or the reason why there is none.
type Connection struct {
	client *client.Client
	err    error
}

// Connect makes no call. It keeps any error for the first, so that a plan which needs none still works.
func (p *Provider) Connect(config value.Object) Connection {
	connected, err := p.connect(config)
	return Connection{connected, err}
}

func (p *Provider) connect(config value.Object) (*client.Client, error) {
	if p.SchemasOnly {
		return nil, errSchemasOnly
	}
	settings := map[string]string{}
	advice := "Set the provider's endpoint"
	for _, setting := range p.Settings {
		name := setting.Attribute
		if name == "endpoint" {
			advice += ", or " + setting.Variable
		}
		if config[name] == value.Unknown {
			return nil, fmt.Errorf("the provider's %s is not known until apply", name)
		}
		settings[name] = strings.TrimRight(cmp.Or(value.Text(config[name]), os.Getenv(setting.Variable)), "\r\n")
	}
	options := client.Options{Endpoint: cmp.Or(settings["endpoint"], p.Endpoint), UserAgent: p.UserAgent, Log: p.Log}
	if p.Transport != nil {
		options.Wrap = func(next http.RoundTripper) http.RoundTripper { return p.Transport(config, next) }
	}
	// What the configuration sets comes before what the environment happens to hold.
	for _, configured := range []bool{true, false} {
		for _, auth := range p.Auth {
			if configured != slices.ContainsFunc(auth.Attributes, func(name string) bool { return config[name] != nil }) {
				continue
			}
			c := client.Credential{Kind: auth.Kind, In: auth.In, Parameter: auth.Parameter, Prefix: auth.Prefix, Scopes: auth.Scopes}
			c.Secret = settings[auth.Attributes[0]]
			if len(auth.Attributes) > 1 {
				c.User, c.Secret = c.Secret, settings[auth.Attributes[1]]
			}
			c.TokenURL = cmp.Or(settings["token_url"], p.tokenURL(auth, options.Endpoint))
			if c.User != "" || c.Secret != "" {
				options.Credentials = append(options.Credentials, c)
			}
		}
	}
	connected, err := client.New(options)
	if err != nil {
		return nil, fmt.Errorf("%w. %s", err, advice)
	}
	return connected, nil
}

// tokenURL moves with the endpoint if the spec has it on the API's own server.
func (p *Provider) tokenURL(auth Auth, endpoint string) string {
	stated, err1 := url.Parse(auth.TokenURL)
	usual, err2 := url.Parse(p.Endpoint)
	actual, err3 := url.Parse(strings.TrimRight(endpoint, "/") + "/")
	if cmp.Or(err1, err2, err3) != nil {
		return auth.TokenURL
	}
	if client.SameOrigin(stated, usual) {
		stated.Scheme, stated.Host = "", ""
	}
	return actual.ResolveReference(stated).String()
}
