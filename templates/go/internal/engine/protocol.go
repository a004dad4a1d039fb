package engine

import (
	"net/http"

	"providergen.invalid/terraform/internal/client"
	"providergen.invalid/terraform/internal/value"
)

// Protocol returns what carries the calls to an API that does not take them as they are, such as AWS Cloud
// Control. It finds the server and signs each call itself. The settings are those of the provider that are text.
type Protocol func(settings map[string]string, userAgent string) (http.RoundTripper, error)

// The client needs an endpoint, and a protocol never calls it.
const protocolEndpoint = "https://protocol.invalid"

// connectByProtocol takes the settings that the environment may fill, and adds the rest of the configuration.
func (p *Provider) connectByProtocol(config value.Object, settings map[string]string) (*client.Client, error) {
	for _, name := range value.Keys(config) {
		if !value.IsKnown(config[name]) {
			return nil, unknownSetting(name)
		}
		if text, _ := config[name].(string); settings[name] == "" {
			settings[name] = text
		}
	}
	transport, err := p.Protocol(settings, p.UserAgent)
	if err != nil {
		return nil, err
	}
	if p.Transport != nil {
		transport = p.Transport(config, transport)
	}
	return client.New(client.Options{
		Endpoint: protocolEndpoint,
		Log:      p.Log,
		Wrap:     func(http.RoundTripper) http.RoundTripper { return transport },
	})
}
