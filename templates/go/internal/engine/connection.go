package engine

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"

	"providergen.invalid/terraform/internal/api"
	"providergen.invalid/terraform/internal/client"
	"providergen.invalid/terraform/internal/value"
)

var errNoOperation = errors.New("the provider knows no call for this step, so nothing was changed")

// Auth is a scheme, with the provider attributes that hold its values.
type Auth struct {
	Kind, In, Parameter, Prefix, TokenURL string
	Scopes, Attributes                    []string
	TokenParameters                       map[string]string
	Login                                 api.Login
}

// Setting is a provider attribute, with the environment variable behind it.
type Setting struct {
	Attribute, Variable string
}

// Provider says how to reach the API.
type Provider struct {
	// Protocol is nil for an API that takes plain HTTP.
	Protocol Protocol
	// Endpoint is the spec's server, for when none is configured.
	Endpoint string
	// Servers maps each other host that an operation names to the attribute which stands in for it.
	Servers  map[string]string
	Auth     []Auth
	Settings []Setting
	// Aliases maps an attribute to the setting that it stands for.
	Aliases map[string]string
	// Variables holds further environment variables for a setting.
	Variables map[string][]string
	// Transport is a hook that wraps every call, given the provider's configuration.
	Transport func(config map[string]any, next http.RoundTripper) http.RoundTripper
	// Prepare is a hook that may change the provider's configuration before it is used.
	Prepare   func(config map[string]any)
	UserAgent string
	Log       client.Log
	// ImportCommand is what the user types to import a resource. The id is quoted for a shell.
	ImportCommand func(resource, id string) string
}

// Connection is a client, or the reason why there is none.
type Connection struct {
	client *client.Client
	err    error
	turns  *turns
	advice
}

// advice is what the provider's configuration lets an error say.
type advice struct {
	importCommand func(resource, id string) string
	// basePath is the spec's, if the endpoint stops short of it.
	basePath string
	// credentials says how to set them, if none is set.
	credentials string
}

// unknownSetting is the name of a setting whose value comes from something that has yet to be applied.
type unknownSetting string

func (name unknownSetting) Error() string {
	return fmt.Sprintf("the provider's %s is not known until apply, so the API was not called and nothing was "+
		"changed. First apply what it depends on, by itself (see the -target option), and then the rest", string(name))
}

// AwaitsApply reports whether calls must wait for a setting that is not known yet.
func (c Connection) AwaitsApply() bool {
	return errors.As(c.err, new(unknownSetting))
}

// Connect makes no call. It keeps any error for the first, so that a plan which needs none still works.
func (p *Provider) Connect(config value.Object) Connection {
	c := Connection{turns: newTurns(), advice: advice{importCommand: p.ImportCommand}}
	c.client, c.err = p.connect(config, &c.advice)
	return c
}

func (p *Provider) connect(config value.Object, advice *advice) (*client.Client, error) {
	config = p.prepared(config)
	settings := map[string]string{}
	remedy := "Set the provider's endpoint"
	for _, setting := range p.Settings {
		name := setting.Attribute
		if name == "endpoint" {
			remedy += ", or " + setting.Variable
		}
		if !value.IsKnown(config[name]) {
			return nil, unknownSetting(name)
		}
		text := value.Text(config[name])
		for _, variable := range append([]string{setting.Variable}, p.Variables[name]...) {
			text = cmp.Or(text, os.Getenv(variable))
		}
		settings[name] = strings.TrimRight(text, "\r\n")
	}
	if p.Protocol != nil {
		return p.connectByProtocol(config, settings)
	}
	endpoint := p.endpoint(settings["endpoint"])
	options := client.Options{
		Endpoint: endpoint, Credentials: p.credentials(config, settings, endpoint),
		UserAgent: p.UserAgent, Log: p.Log,
	}
	advice.basePath = p.missingBasePath(endpoint)
	if len(options.Credentials) == 0 {
		advice.credentials = p.howToAuthenticate()
	}
	options.Servers = func(server string) (string, error) { return p.server(server, endpoint, settings) }
	var err error
	if options.TLS, err = tlsConfig(settings); err != nil {
		return nil, err
	}
	if text := settings["extra_headers"]; text != "" && json.Unmarshal([]byte(text), &options.Headers) != nil {
		return nil, errors.New(
			`the provider's extra_headers must be a JSON object of strings, such as {"X-Tenant": "acme"}`)
	}
	if p.Transport != nil {
		options.Wrap = func(next http.RoundTripper) http.RoundTripper { return p.Transport(config, next) }
	}
	connected, err := client.New(options)
	if err != nil {
		return nil, fmt.Errorf("%w. %s", err, remedy)
	}
	return connected, nil
}

// prepared returns a copy of the configuration that has each setting under its own name.
func (p *Provider) prepared(given value.Object) value.Object {
	config := value.Object{}
	maps.Copy(config, given)
	for _, alias := range slices.Sorted(maps.Keys(p.Aliases)) {
		if name := p.Aliases[alias]; config[name] == nil {
			config[name] = config[alias]
		}
	}
	if p.Prepare != nil {
		p.Prepare(config)
	}
	return config
}

// Do makes a call of hand-written code's own.
func (c Connection) Do(ctx context.Context, wire api.Wire, request *client.Request) (*client.Response, error) {
	if c.client == nil {
		return nil, cmp.Or(c.err, errNotConfigured)
	}
	return c.client.For(wire).Do(ctx, request)
}

// endpoint adds the spec's server to a bare host, if that server is only a path.
func (p *Provider) endpoint(configured string) string {
	given, err := url.Parse(strings.TrimSpace(configured))
	isOnlyPath := strings.HasPrefix(p.Endpoint, "/") && !strings.HasPrefix(p.Endpoint, "//")
	if err == nil && given.Host != "" && strings.Trim(given.Path, "/") == "" && isOnlyPath {
		return given.JoinPath(p.Endpoint).String()
	}
	return cmp.Or(configured, p.Endpoint)
}

// missingBasePath is the path of the spec's server, if the endpoint has only the start of it.
func (p *Provider) missingBasePath(endpoint string) string {
	usual, err1 := url.Parse(p.Endpoint)
	actual, err2 := url.Parse(strings.TrimSpace(endpoint))
	if cmp.Or(err1, err2) != nil {
		return ""
	}
	base := strings.TrimRight(usual.EscapedPath(), "/")
	if !strings.HasPrefix(base, strings.TrimRight(actual.EscapedPath(), "/")+"/") {
		return ""
	}
	return base
}

// server is the URL of an operation's own server. Whoever has moved the endpoint, to a sandbox perhaps,
// would not expect their credentials to go to another of the spec's hosts.
func (p *Provider) server(stated, endpoint string, settings map[string]string) (string, error) {
	attribute, isElsewhere := p.Servers[stated]
	switch {
	case settings[attribute] != "":
		return settings[attribute], nil
	case isElsewhere && strings.TrimRight(endpoint, "/") != p.Endpoint:
		return "", fmt.Errorf("the spec has this operation on %s, and the provider's endpoint is not the spec's. "+
			"Set the provider's %s too", stated, attribute)
	}
	return p.movedWith(endpoint, stated), nil
}

// movedWith moves a URL with the endpoint, if the spec has it on the API's own host.
func (p *Provider) movedWith(endpoint, text string) string {
	stated, err1 := url.Parse(text)
	usual, err2 := url.Parse(p.Endpoint)
	actual, err3 := url.Parse(strings.TrimRight(endpoint, "/") + "/")
	if cmp.Or(err1, err2, err3) != nil {
		return text
	}
	if client.SameOrigin(stated, usual) {
		stated.Scheme, stated.Host, stated.Path = "", "", cmp.Or(stated.Path, "/")
	}
	return actual.ResolveReference(stated).String()
}
