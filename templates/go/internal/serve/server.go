package serve

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"providergen.invalid/terraform/internal/value"
)

// Server serves the provider.
func (p *Provider) Server(version string) tfprotov6.ProviderServer {
	return p.Hosted(&servedProvider{p, version})
}

// Host is a framework provider.
type Host = provider.Provider

// Hosted serves a framework provider that has some of p's resources or data sources among its own,
// and connects those by its configuration.
func (p *Provider) Hosted(host Host) tfprotov6.ProviderServer {
	return p.newServer(host)
}

func (p *Provider) newServer(host provider.Provider) *server {
	ctx := context.Background()
	s := &server{framework: providerserver.NewProtocol6(host)().(framework), of: p, host: host}
	s.resources, s.dataSources = map[string]*Resource{}, map[string]*DataSource{}
	for _, create := range host.Resources(ctx) {
		if r := generatedBehind(create()); r != nil {
			s.resources[r.Name] = r
		}
	}
	for _, create := range host.DataSources(ctx) {
		if d, ok := create().(*servedDataSource); ok {
			s.dataSources[d.of.Name] = d.of
		}
	}
	return s
}

// framework has the calls that only a host's own code uses, too.
type framework interface {
	tfprotov6.ProviderServer
	tfprotov6.ListResourceServer
	tfprotov6.ActionServer
	tfprotov6.StateStoreServer
}

// server steps in where the framework gives a generated resource no say: state of the present version
// in another shape, a replacement that is not needed, and blocks. It leaves other resources alone.
type server struct {
	framework
	of          *Provider
	host        provider.Provider
	resources   map[string]*Resource
	dataSources map[string]*DataSource
	api         API
}

// call is what the server and a generated resource tell each other during one request.
type call struct {
	api          API
	server       *server
	replacements []*tftypes.AttributePath
	// keepsServerDefaults says that the plan is the prior state, with imported values that the configuration omits.
	keepsServerDefaults bool
}

type callKey struct{}

func (s *server) begin(ctx context.Context) context.Context {
	return context.WithValue(ctx, callKey{}, &call{api: s.api, server: s})
}

// callOf is nil if a host is served without Hosted.
func callOf(ctx context.Context) *call {
	found, _ := ctx.Value(callKey{}).(*call)
	return found
}

func (s *server) GetProviderSchema(
	ctx context.Context, req *tfprotov6.GetProviderSchemaRequest,
) (*tfprotov6.GetProviderSchemaResponse, error) {
	resp, err := s.framework.GetProviderSchema(ctx, req)
	if err != nil {
		return resp, err
	}
	for name, schema := range resp.ResourceSchemas {
		if r := s.resources[name]; r != nil && r.PlansLikeSDK {
			describeBlocks(r.Description.Root(), r.Schema(ctx).Type().TerraformType(ctx), schema.Block)
		}
	}
	for name, schema := range resp.DataSourceSchemas {
		if d := s.dataSources[name]; d != nil && len(schema.Block.BlockTypes) > 0 {
			describeBlocks(d.Description.Root(), d.Schema(ctx).Type().TerraformType(ctx), schema.Block)
		}
	}
	return resp, nil
}

func (s *server) ConfigureProvider(
	ctx context.Context, req *tfprotov6.ConfigureProviderRequest,
) (*tfprotov6.ConfigureProviderResponse, error) {
	var described provider.SchemaResponse
	s.host.Schema(ctx, provider.SchemaRequest{}, &described)
	if err := s.connect(ctx, req, described.Schema.Type().TerraformType(ctx)); err != nil {
		return nil, err
	}
	return s.framework.ConfigureProvider(s.begin(ctx), req)
}

func (s *server) connect(ctx context.Context, req *tfprotov6.ConfigureProviderRequest, configType tftypes.Type) error {
	var config any
	if req.Config != nil {
		decoded, err := req.Config.Unmarshal(configType)
		if err != nil {
			return err
		}
		config = fromTerraform(decoded)
	}
	var about provider.MetadataResponse
	s.host.Metadata(ctx, provider.MetadataRequest{}, &about)
	s.api = s.of.connect(value.Members(config), about.Version)
	return nil
}

func (s *server) ReadDataSource(
	ctx context.Context, req *tfprotov6.ReadDataSourceRequest,
) (*tfprotov6.ReadDataSourceResponse, error) {
	return s.framework.ReadDataSource(s.begin(ctx), req)
}

func (s *server) ReadResource(
	ctx context.Context, req *tfprotov6.ReadResourceRequest,
) (*tfprotov6.ReadResourceResponse, error) {
	return s.framework.ReadResource(s.begin(ctx), req)
}

// PlanResourceChange takes ModifyPlan's word over that of the schema's modifiers, which serve
// hand-written providers too and know nothing of imports, hooks or spellings.
func (s *server) PlanResourceChange(
	ctx context.Context, req *tfprotov6.PlanResourceChangeRequest,
) (*tfprotov6.PlanResourceChangeResponse, error) {
	ctx = s.begin(ctx)
	resp, err := s.framework.PlanResourceChange(ctx, req)
	if r := s.resources[req.TypeName]; err == nil && r != nil {
		resp.RequiresReplace = callOf(ctx).replacements
		// Terraform otherwise refuses a block or a value that the configuration lacks. SDKv2 sets this too.
		resp.UnsafeToUseLegacyTypeSystem = r.PlansLikeSDK || callOf(ctx).keepsServerDefaults
	}
	return resp, err
}

func (s *server) ApplyResourceChange(
	ctx context.Context, req *tfprotov6.ApplyResourceChangeRequest,
) (*tfprotov6.ApplyResourceChangeResponse, error) {
	resp, err := s.framework.ApplyResourceChange(s.begin(ctx), req)
	if r := s.resources[req.TypeName]; err == nil && r != nil {
		resp.UnsafeToUseLegacyTypeSystem = r.PlansLikeSDK
	}
	return resp, err
}
