// Package serve is a Terraform provider for any API that package api can describe.
package serve

import (
	"context"
	"net/http"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"providergen.invalid/terraform/internal/value"
)

// Provider is the whole provider.
type Provider struct {
	Name   string
	Schema func(context.Context) schema.Schema
	// SchemasOnly is set where the spec describes no HTTP API.
	SchemasOnly bool
	// Endpoint is the spec's server, for when none is configured.
	Endpoint    string
	Auth        []Auth
	Settings    []Setting
	Resources   []*Resource
	DataSources []*DataSource
	// Transport is a hook that wraps every call, given the provider's configuration.
	Transport func(config map[string]any, next http.RoundTripper) http.RoundTripper
}

type servedProvider struct {
	of      *Provider
	version string
}

func (p *servedProvider) Metadata(_ context.Context, _ provider.MetadataRequest, resp *provider.MetadataResponse) {
	resp.TypeName, resp.Version = p.of.Name, p.version
}

func (p *servedProvider) Schema(ctx context.Context, _ provider.SchemaRequest, resp *provider.SchemaResponse) {
	resp.Schema = p.of.Schema(ctx)
}

// Configure keeps any error for the first call, so that a plan which needs none still works.
func (p *servedProvider) Configure(_ context.Context, req provider.ConfigureRequest, resp *provider.ConfigureResponse) {
	connected, err := p.of.connect(value.Members(value.From(req.Config.Raw)), p.version)
	resp.ResourceData, resp.DataSourceData = connection{connected, err}, connection{connected, err}
}

func (p *servedProvider) Resources(context.Context) (all []func() resource.Resource) {
	for _, r := range p.of.Resources {
		all = append(all, func() resource.Resource { return &servedResource{of: r} })
	}
	return all
}

func (p *servedProvider) DataSources(context.Context) (all []func() datasource.DataSource) {
	for _, d := range p.of.DataSources {
		all = append(all, func() datasource.DataSource { return &servedDataSource{of: d} })
	}
	return all
}
