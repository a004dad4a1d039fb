package plugin

import (
	"context"
	"fmt"
	"slices"
	"strings"

	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"providergen.invalid/terraform/internal/engine"
	"providergen.invalid/terraform/internal/value"
)

// setting is one of the provider's inputs.
type setting struct {
	Name, Attribute string
	Secret, IsMap   bool
}

// These are Pulumi's own inputs to every provider.
var pulumiSettings = []string{"version", "pluginDownloadURL"}

// CheckConfig marks the credentials as secret, however the stack's config holds them. It refuses a
// name that it does not know, since a misspelt endpoint would send every call to the spec's server.
func (s *server) CheckConfig(_ context.Context, req *rpc.CheckRequest) (*rpc.CheckResponse, error) {
	inputs, resp := fromProto(req.News), &rpc.CheckResponse{}
	names := each(s.metadata.Config, func(one setting) string { return one.Name })
	for _, key := range value.Keys(inputs) {
		switch i := slices.Index(names, key); {
		case i < 0 && !slices.Contains(pulumiSettings, key) && !strings.HasPrefix(key, "__"):
			reason := fmt.Sprintf("is not one of the provider's settings, which are %s", strings.Join(names, ", "))
			resp.Failures = append(resp.Failures, &rpc.CheckFailure{Property: key, Reason: reason})
		case i >= 0 && s.metadata.Config[i].Secret && inputs[key] != nil:
			inputs[key] = secret{revealed(inputs[key])}
		}
	}
	resp.Inputs = toProto(inputs)
	return resp, nil
}

// DiffConfig leaves the comparison to Pulumi. No change of settings replaces a resource.
func (s *server) DiffConfig(context.Context, *rpc.DiffRequest) (*rpc.DiffResponse, error) {
	return &rpc.DiffResponse{Changes: rpc.DiffResponse_DIFF_UNKNOWN}, nil
}

// Configure makes no call.
func (s *server) Configure(_ context.Context, req *rpc.ConfigureRequest) (*rpc.ConfigureResponse, error) {
	args, config := fromProto(req.Args), value.Object{}
	for _, one := range s.metadata.Config {
		config[one.Attribute] = one.decoded(revealed(args[one.Name]))
	}
	reach := s.Definition.Engine()
	reach.UserAgent = "pulumi-resource-" + s.Definition.Name + "/" + s.Version
	reach.Log = func(_ context.Context, call string, status int) {
		s.log(rpc.LogSeverity_DEBUG, "", fmt.Sprintf("Called the API: %s gave %d", call, status))
	}
	reach.ImportCommand = func(token, id string) string { return "pulumi import " + token + " NAME " + id }
	connection := reach.Connect(config)
	s.connection.Store(&connection)
	return &rpc.ConfigureResponse{AcceptSecrets: true, SupportsPreview: true}, nil
}

// decoded undoes the JSON in which the SDKs wrap a map.
func (one setting) decoded(v any) any {
	if text, ok := v.(string); ok && one.IsMap {
		if parsed, err := value.Parse([]byte(text)); err == nil {
			return parsed
		}
	}
	return v
}

// connected returns a connection whose messages repeat no secret of these values.
func (s *server) connected(values ...any) engine.Connection {
	return s.connection.Load().Hiding(secretTexts(values...)...)
}
