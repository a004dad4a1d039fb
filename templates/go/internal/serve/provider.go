// Package serve adapts the engine to Terraform. It converts values and diagnostics, and decides nothing.
package serve

import (
	"context"
	"net/http"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-log/tflog"

	"providergen.invalid/terraform/internal/engine"
	"providergen.invalid/terraform/internal/value"
)

// Provider is the whole provider.
type Provider struct {
	Name   string
	Schema func(context.Context) schema.Schema
	// SchemasOnly is set where the spec describes no HTTP API.
	SchemasOnly bool
	// Endpoint is the spec's server, for when none is configured.
	Endpoint string
	// Servers maps each other host that an operation names to the attribute which stands in for it.
	Servers     map[string]string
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

// Engine returns what any adapter needs to reach the API.
func (p *Provider) Engine() *engine.Provider {
	return &engine.Provider{SchemasOnly: p.SchemasOnly, Endpoint: p.Endpoint, Servers: p.Servers, Auth: p.Auth, Settings: p.Settings, Transport: p.Transport}
}

func (p *servedProvider) Configure(_ context.Context, req provider.ConfigureRequest, resp *provider.ConfigureResponse) {
	reach := p.of.Engine()
	reach.UserAgent = "terraform-provider-" + p.of.Name + "/" + p.version
	reach.Log = func(ctx context.Context, call string, status int) {
		tflog.Debug(ctx, "Called the API", map[string]any{"call": call, "status": status})
	}
	reach.ImportCommand = func(resource, id string) string { return "terraform import " + resource + ".NAME " + id }
	connection := reach.Connect(value.Members(fromTerraform(req.Config.Raw)))
	resp.ResourceData, resp.DataSourceData = connection, connection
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
