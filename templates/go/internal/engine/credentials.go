package engine

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"slices"
	"strings"

	"providergen.invalid/terraform/internal/client"
	"providergen.invalid/terraform/internal/value"
)

// credentials has one for each scheme that has its values. What the configuration sets comes before
// what the environment happens to hold.
func (p *Provider) credentials(
	config value.Object, settings map[string]string, endpoint string,
) (found []client.Credential) {
	for _, configured := range []bool{true, false} {
		for _, auth := range p.Auth {
			isSet := func(name string) bool { return config[name] != nil }
			if configured != slices.ContainsFunc(auth.Attributes, isSet) {
				continue
			}
			c := client.Credential{
				Kind: auth.Kind, In: auth.In, Parameter: auth.Parameter, Prefix: auth.Prefix,
				Scopes: auth.Scopes, TokenParameters: auth.TokenParameters, Login: auth.Login,
			}
			c.Secret = settings[auth.Attributes[0]]
			if len(auth.Attributes) > 1 {
				c.User, c.Secret = c.Secret, settings[auth.Attributes[1]]
			}
			if auth.Kind == "password" {
				c.ClientID, c.ClientSecret = settings["client_id"], settings["client_secret"]
			}
			if scopes := settings["oauth_scopes"]; scopes != "" {
				c.Scopes = strings.Fields(scopes)
			}
			c.TokenURL = cmp.Or(settings["token_url"], p.movedWith(endpoint, auth.TokenURL))
			if c.User != "" || c.Secret != "" {
				found = append(found, c)
			}
		}
	}
	return found
}

// howToAuthenticate names the attributes and the variables of each scheme.
func (p *Provider) howToAuthenticate() string {
	var ways []string
	for _, auth := range p.Auth {
		var names []string
		for _, setting := range p.Settings {
			if slices.Contains(auth.Attributes, setting.Attribute) {
				names = append(names, fmt.Sprintf("%s (%s)", setting.Attribute, setting.Variable))
			}
		}
		ways = append(ways, strings.Join(names, " and "))
	}
	return strings.Join(ways, ", or ")
}

// tlsConfig is nil unless a CA or a client certificate is set.
func tlsConfig(settings map[string]string) (*tls.Config, error) {
	authority := settings["tls_ca_certificate"]
	certificate, key := settings["tls_client_certificate"], settings["tls_client_key"]
	if authority+certificate+key == "" {
		return nil, nil
	}
	config := &tls.Config{}
	if authority != "" {
		system, _ := x509.SystemCertPool()
		if config.RootCAs = cmp.Or(system, x509.NewCertPool()); !config.RootCAs.AppendCertsFromPEM([]byte(authority)) {
			return nil, errors.New("the provider's tls_ca_certificate holds no certificate. " +
				"Give the text of a PEM file, not its name")
		}
	}
	if certificate+key != "" {
		pair, err := tls.X509KeyPair([]byte(certificate), []byte(key))
		if err != nil {
			return nil, fmt.Errorf("the provider's tls_client_certificate and tls_client_key "+
				"must be the texts of a pair of PEM files: %w", err)
		}
		config.Certificates = []tls.Certificate{pair}
	}
	return config, nil
}
