// Package plugin adapts the engine to Pulumi. It converts values and diagnostics, and decides
// nothing about the API.
package plugin

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/urn"
	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/types/known/emptypb"

	"providergen.invalid/terraform/internal/engine"
	"providergen.invalid/terraform/internal/value"
)

var errCancelled = errors.New("the operation was cancelled")

// Plugin is the whole provider.
type Plugin struct {
	// Definition holds the descriptions and their hooks.
	Definition *engine.Definition
	// Schema and Metadata are the text of schema.json and metadata.json.
	Schema, Metadata string
	Version          string
}

type server struct {
	rpc.UnimplementedResourceProviderServer
	Plugin
	metadata   metadata
	connection atomic.Pointer[engine.Connection]
	// host leads back to the Pulumi CLI.
	host      atomic.Pointer[grpc.ClientConn]
	operation atomic.Pointer[operation]
}

// operation is one run of the CLI. A plugin that was started by hand serves several in turn.
type operation struct {
	claims
	// running ends when the user cancels, or the CLI is done.
	running context.Context
	cancel  context.CancelFunc
}

func newOperation() *operation {
	o := &operation{claims: claims{made: map[object][]claim{}}}
	o.running, o.cancel = context.WithCancel(context.Background())
	return o
}

func (p Plugin) server() (*server, error) {
	s := &server{Plugin: p}
	s.operation.Store(newOperation())
	s.connection.Store(&engine.Connection{})
	return s, json.Unmarshal([]byte(p.Metadata), &s.metadata)
}

func (s *server) Handshake(context.Context, *rpc.ProviderHandshakeRequest) (*rpc.ProviderHandshakeResponse, error) {
	return &rpc.ProviderHandshakeResponse{AcceptSecrets: true}, nil
}

func (s *server) GetPluginInfo(context.Context, *emptypb.Empty) (*rpc.PluginInfo, error) {
	return &rpc.PluginInfo{Version: s.Version}, nil
}

// GetSchema adds the version, which the SDKs take for their own.
func (s *server) GetSchema(context.Context, *rpc.GetSchemaRequest) (*rpc.GetSchemaResponse, error) {
	schema := strings.Replace(s.Schema, "{", "{\n  \"version\": "+value.JSON(s.Version)+",", 1)
	return &rpc.GetSchemaResponse{Schema: schema}, nil
}

// Attach is for a plugin that was started by hand, as under a debugger.
func (s *server) Attach(_ context.Context, req *rpc.PluginAttach) (*emptypb.Empty, error) {
	return &emptypb.Empty{}, s.dial(req.Address)
}

// Cancel ends every call to the API until the next Configure. A create that has made its resource still returns it.
func (s *server) Cancel(context.Context, *emptypb.Empty) (*emptypb.Empty, error) {
	s.operation.Load().cancel()
	return &emptypb.Empty{}, nil
}

// deadline gives a step the seconds that the resource's customTimeouts allow it.
func (s *server) deadline(
	ctx context.Context, r resource, verb string, seconds float64,
) (context.Context, context.CancelFunc) {
	limit, advice := r.Timeout(), ""
	if seconds > 0 {
		limit = time.Duration(seconds * float64(time.Second))
	}
	if verb != "" {
		advice = "; the resource option customTimeouts." + verb + " sets the limit"
	}
	ctx, cancel := context.WithCancelCause(ctx)
	running := s.operation.Load().running
	stop := context.AfterFunc(running, func() { cancel(errCancelled) })
	if running.Err() != nil {
		cancel(errCancelled)
	}
	ctx, release := context.WithTimeoutCause(ctx, limit, fmt.Errorf("timed out after %s%s", limit, advice))
	return ctx, func() {
		stop()
		release()
		cancel(nil)
	}
}

// resource takes the type from the URN where Pulumi is too old to send it.
func (s *server) resource(name, token string) (resource, error) {
	if token == "" && urn.URN(name).IsValid() {
		token = string(urn.URN(name).Type())
	}
	return find(token, s.metadata.Resources, s.Definition.Resources)
}

func (s *server) function(token string) (resource, error) {
	return find(token, s.metadata.Functions, s.Definition.DataSources)
}

func find(
	token string, tokens map[string]json.RawMessage, described engine.Types,
) (r resource, err error) {
	text := tokens[inIndex(token)]
	if text == nil {
		return r, fmt.Errorf("this version of the provider has no %q", token)
	}
	if err := json.Unmarshal(text, &r.root); err != nil {
		return r, err
	}
	found := described.Named(r.root.Attribute)
	if found == nil {
		return r, errStale(r.root.Attribute)
	}
	r.Resource = *found
	r.Name = token
	return r, r.root.bind(r.Root())
}

// inIndex gives a token the module by which metadata.json knows it. A name is unique in the package, and a
// stack may have a resource from before it moved to another module.
func inIndex(token string) string {
	parts := strings.Split(token, ":")
	if len(parts) != 3 {
		return token
	}
	return parts[0] + ":index:" + parts[2]
}
