package serve

import (
	"context"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"providergen.invalid/terraform/internal/api"
	"providergen.invalid/terraform/internal/client"
	"providergen.invalid/terraform/internal/engine"
)

// Additions are the hand-written parts of a generated provider. Each takes the place of a generated
// part of the same name.
type Additions struct {
	Resources   []func() resource.Resource
	DataSources []func() datasource.DataSource
	// Attributes and Blocks join the provider block.
	Attributes map[string]schema.Attribute
	Blocks     map[string]schema.Block
	// Configure may replace the API that resp holds for the hand-written resources and data sources.
	Configure func(ctx context.Context, req provider.ConfigureRequest, resp *provider.ConfigureResponse)
}

// additions panics if a hook has set them to anything else.
func (p *Provider) additions() Additions {
	if p.Additions == nil {
		return Additions{}
	}
	return p.Additions.(Additions)
}

// API is the ProviderData of a hand-written resource or data source.
type API struct {
	// Config is the provider block. Values are nil, string, bool, json.Number, []any or map[string]any.
	Config     map[string]any
	connection engine.Connection
	wire       api.Wire
}

// Do makes a call with the provider's endpoint, credentials and retries.
func (a API) Do(ctx context.Context, request *client.Request) (*client.Response, error) {
	return a.connection.Do(ctx, a.wire, request)
}

func (a Additions) extend(s schema.Schema) schema.Schema {
	attributes, blocks := map[string]schema.Attribute{}, map[string]schema.Block{}
	maps.Copy(attributes, s.Attributes)
	maps.Copy(blocks, s.Blocks)
	maps.DeleteFunc(attributes, func(name string, _ schema.Attribute) bool { return a.Blocks[name] != nil })
	maps.DeleteFunc(blocks, func(name string, _ schema.Block) bool { return a.Attributes[name] != nil })
	maps.Copy(attributes, a.Attributes)
	maps.Copy(blocks, a.Blocks)
	s.Attributes, s.Blocks = attributes, blocks
	return s
}

func (p *servedProvider) Resources(ctx context.Context) []func() resource.Resource {
	return joined(p.of.GeneratedResources(), p.of.additions().Resources, func(r resource.Resource) string {
		var about resource.MetadataResponse
		r.Metadata(ctx, resource.MetadataRequest{ProviderTypeName: p.of.Name}, &about)
		return about.TypeName
	})
}

func (p *servedProvider) DataSources(ctx context.Context) []func() datasource.DataSource {
	return joined(p.of.GeneratedDataSources(), p.of.additions().DataSources, func(d datasource.DataSource) string {
		var about datasource.MetadataResponse
		d.Metadata(ctx, datasource.MetadataRequest{ProviderTypeName: p.of.Name}, &about)
		return about.TypeName
	})
}

func joined[T any](generated, added []func() T, nameOf func(T) string) []func() T {
	taken := map[string]bool{}
	for _, create := range added {
		taken[nameOf(create())] = true
	}
	return append(slices.DeleteFunc(generated, func(create func() T) bool { return taken[nameOf(create())] }), added...)
}
