package plugin

import (
	"context"
	"fmt"
	"slices"

	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"providergen.invalid/terraform/internal/api"
	"providergen.invalid/terraform/internal/engine"
	"providergen.invalid/terraform/internal/value"
)

// setting is one of the provider's inputs, or a member of one.
type setting struct {
	Name, Attribute string
	// Types starts with the outermost.
	Types   []string
	Secret  bool
	Members []setting
}

var types = map[string]api.Type{
	"string": api.String, "integer": api.Integer, "number": api.Number, "boolean": api.Boolean,
	"object": api.Object, "list": api.List, "set": api.Set, "map": api.Map, "json": api.JSON,
}

// These are Pulumi's own inputs to every provider.
var pulumiSettings = []string{"version", "pluginDownloadURL"}

func (one setting) prop() prop {
	layers := each(one.Types, func(name string) api.Type { return types[name] })
	p := prop{Name: one.Name, Attribute: one.Attribute, Members: each(one.Members, setting.prop)}
	members := each(p.Members, func(m prop) api.Attribute { return m.of })
	p.of = api.Attribute{
		Name: one.Attribute, Type: layers[0], Elements: layers[1:], Sensitive: one.Secret, Members: members,
	}
	return p
}

// settings describes the provider's inputs, and decodes them: the SDKs send all but strings as JSON.
func (s *server) settings(inputs value.Object) (prop, value.Object) {
	root, decoded := setting{Types: []string{"object"}, Members: s.metadata.Config}.prop(), value.Object{}
	for key, v := range value.Members(revealed(inputs)) {
		if text, ok := v.(string); ok && root.below(key).of.Type >= api.Object {
			if parsed, err := value.Parse([]byte(text)); err == nil {
				v = parsed
			}
		}
		if !slices.Contains(pulumiSettings, key) {
			decoded[key] = v
		}
	}
	return root, decoded
}

// CheckConfig marks the credentials as secret, however the stack's config holds them. It refuses a
// name that it does not know, since a misspelt endpoint would send every call to the spec's server.
func (s *server) CheckConfig(_ context.Context, req *rpc.CheckRequest) (*rpc.CheckResponse, error) {
	var in unmarshaler
	inputs := in.object(req.News)
	if in.err != nil {
		return nil, in.err
	}
	root, decoded := s.settings(inputs)
	for key := range secretsIn(value.Members(root.concealed(decoded, nil, nil))) {
		inputs[key] = secret{revealed(inputs[key])}
	}
	_, failures := root.config(decoded)
	return &rpc.CheckResponse{Inputs: toProto(inputs), Failures: failures}, nil
}

// DiffConfig leaves the comparison to Pulumi. No change of settings replaces a resource.
func (s *server) DiffConfig(context.Context, *rpc.DiffRequest) (*rpc.DiffResponse, error) {
	return &rpc.DiffResponse{Changes: rpc.DiffResponse_DIFF_UNKNOWN}, nil
}

// Configure makes no call.
func (s *server) Configure(_ context.Context, req *rpc.ConfigureRequest) (*rpc.ConfigureResponse, error) {
	var in unmarshaler
	root, decoded := s.settings(in.object(req.Args))
	if in.err != nil {
		return nil, in.err
	}
	config, _ := root.config(decoded)
	reach := s.Definition.Provider
	reach.UserAgent = "pulumi-resource-" + s.Definition.Name + "/" + s.Version
	reach.Log = func(_ context.Context, call string, status int) {
		s.log(rpc.LogSeverity_DEBUG, "", fmt.Sprintf("Called the API: %s gave %d", call, status))
	}
	reach.ImportCommand = func(token, id string) string { return "pulumi import " + token + " NAME " + id }
	connection := reach.Connect(value.Members(config))
	s.connection.Store(&connection)
	if last := s.operation.Load(); last.running.Err() != nil {
		s.operation.CompareAndSwap(last, newOperation())
	}
	return &rpc.ConfigureResponse{AcceptSecrets: true, SupportsPreview: true}, nil
}

// connected returns a connection whose messages repeat no secret of these values.
func (s *server) connected(values ...any) engine.Connection {
	return s.connection.Load().Hiding(secretTexts(values...)...)
}
