// Package serve adapts the engine to Terraform. It converts values, plans and diagnostics.
package serve

import (
	"context"
	"net/http"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-log/tflog"

	"providergen.invalid/terraform/internal/api"
	"providergen.invalid/terraform/internal/engine"
	"providergen.invalid/terraform/internal/value"
)

// Provider is the whole provider.
type Provider struct {
	Name   string
	Schema func(context.Context) schema.Schema
	// Protocol is nil for an API that takes plain HTTP.
	Protocol engine.Protocol
	// Endpoint is the spec's server, for when none is configured.
	Endpoint string
	// Servers maps each other host that an operation names to the attribute which stands in for it.
	Servers  map[string]string
	Auth     []engine.Auth
	Settings []engine.Setting
	// Aliases maps an attribute to the setting that it stands for.
	Aliases map[string]string
	// Variables holds further environment variables for a setting.
	Variables   map[string][]string
	Resources   []*Resource
	DataSources []*DataSource
	// EphemeralResources need Terraform 1.10 or OpenTofu 1.11, and Actions need Terraform 1.14.
	EphemeralResources []*EphemeralResource
	Actions            []*Action
	// Transport is a hook that wraps every call, given the provider's configuration.
	Transport func(config map[string]any, next http.RoundTripper) http.RoundTripper
	// Prepare is a hook that may change the provider's configuration before it is used to connect.
	Prepare func(config map[string]any)
	// Wire is for the calls that hand-written resources make.
	Wire      api.Wire
	Additions Additions
}

type servedProvider struct {
	of      *Provider
	version string
}

func (p *servedProvider) Metadata(_ context.Context, _ provider.MetadataRequest, resp *provider.MetadataResponse) {
	resp.TypeName, resp.Version = p.of.Name, p.version
}

func (p *servedProvider) Schema(ctx context.Context, _ provider.SchemaRequest, resp *provider.SchemaResponse) {
	resp.Schema = p.of.Additions.extend(p.of.Schema(ctx))
}

// Engine returns what any adapter needs to reach the API.
func (p *Provider) Engine() *engine.Provider {
	return &engine.Provider{
		Protocol: p.Protocol, Endpoint: p.Endpoint, Servers: p.Servers, Auth: p.Auth, Settings: p.Settings,
		Aliases: p.Aliases, Variables: p.Variables, Transport: p.Transport, Prepare: p.Prepare,
	}
}

func (p *Provider) connect(config value.Object, version string) API {
	reach := p.Engine()
	reach.UserAgent = "terraform-provider-" + p.Name + "/" + version
	reach.Log = func(ctx context.Context, call string, status int) {
		tflog.Debug(ctx, "Called the API", map[string]any{"call": call, "status": status})
	}
	reach.ImportCommand = func(resource, id string) string { return "terraform import " + resource + ".NAME " + id }
	return API{config, reach.Connect(config), p.Wire}
}

func (p *servedProvider) Configure(ctx context.Context, req provider.ConfigureRequest, resp *provider.ConfigureResponse) {
	connected := callOf(ctx).api
	resp.ResourceData, resp.DataSourceData = connected, connected
	if p.of.Additions.Configure != nil {
		p.of.Additions.Configure(ctx, req, resp)
	}
	for _, name := range p.of.unread(connected.Config) {
		resp.Diagnostics.AddAttributeWarning(path.Root(name), "The setting has no effect", "This version of the provider accepts "+name+", and does not use it.")
	}
}

// unread lists what the provider block sets, though only hand-written code could use it and there is none.
func (p *Provider) unread(config value.Object) []string {
	own := p.Additions
	if p.Protocol != nil || p.Transport != nil || p.Prepare != nil || own.Configure != nil || len(own.Resources)+len(own.DataSources) > 0 {
		return nil
	}
	return slices.DeleteFunc(value.Keys(config), func(name string) bool {
		return value.IsBlank(config[name]) || p.Aliases[name] != "" || slices.ContainsFunc(p.Settings, func(s engine.Setting) bool { return s.Attribute == name })
	})
}

// GeneratedResources returns a constructor for each. Their provider must be served by Hosted.
func (p *Provider) GeneratedResources() (all []func() resource.Resource) {
	for _, r := range p.Resources {
		all = append(all, r.served)
	}
	return all
}

// GeneratedDataSources returns a constructor for each. Their provider must be served by Hosted.
func (p *Provider) GeneratedDataSources() (all []func() datasource.DataSource) {
	for _, d := range p.DataSources {
		all = append(all, func() datasource.DataSource { return &servedDataSource{of: d} })
	}
	return all
}
