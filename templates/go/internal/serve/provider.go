// Package serve adapts the engine to Terraform. It converts values, plans and diagnostics.
package serve

import (
	"context"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-log/tflog"

	"providergen.invalid/terraform/internal/engine"
	"providergen.invalid/terraform/internal/value"
)

// Provider is the whole provider.
type Provider struct {
	*engine.Definition
	Schema      func(context.Context) schema.Schema
	Resources   []*Resource
	DataSources []*DataSource
	// EphemeralResources need Terraform 1.10 or OpenTofu 1.11, and Actions need Terraform 1.14.
	EphemeralResources []*EphemeralResource
	Actions            []*Action
}

type servedProvider struct {
	of      *Provider
	version string
}

func (p *servedProvider) Metadata(_ context.Context, _ provider.MetadataRequest, resp *provider.MetadataResponse) {
	resp.TypeName, resp.Version = p.of.Name, p.version
}

func (p *servedProvider) Schema(ctx context.Context, _ provider.SchemaRequest, resp *provider.SchemaResponse) {
	resp.Schema = p.of.additions().extend(p.of.Schema(ctx))
}

func (p *Provider) connect(config value.Object, version string) API {
	reach := p.Provider
	reach.UserAgent = "terraform-provider-" + p.Name + "/" + version
	reach.Log = func(ctx context.Context, call string, status int) {
		tflog.Debug(ctx, "Called the API", map[string]any{"call": call, "status": status})
	}
	reach.ImportCommand = func(resource, id string) string { return "terraform import " + resource + ".NAME " + id }
	return API{config, reach.Connect(config), p.Wire}
}

func (p *servedProvider) Configure(
	ctx context.Context, req provider.ConfigureRequest, resp *provider.ConfigureResponse,
) {
	connected := callOf(ctx).api
	resp.ResourceData, resp.DataSourceData = connected, connected
	if p.of.additions().Configure != nil {
		p.of.additions().Configure(ctx, req, resp)
	}
	for _, name := range p.of.unread(connected.Config) {
		resp.Diagnostics.AddAttributeWarning(path.Root(name), "The setting has no effect",
			"This version of the provider accepts "+name+", and does not use it.")
	}
}

// unread lists what the provider block sets, though only hand-written code could use it and there is none.
func (p *Provider) unread(config value.Object) []string {
	own := p.additions()
	hasOwnTypes := len(own.Resources)+len(own.DataSources) > 0
	if p.Protocol != nil || p.Transport != nil || p.Prepare != nil || own.Configure != nil || hasOwnTypes {
		return nil
	}
	return slices.DeleteFunc(value.Keys(config), func(name string) bool {
		isSetting := slices.ContainsFunc(p.Settings, func(s engine.Setting) bool { return s.Attribute == name })
		return value.IsBlank(config[name]) || p.Aliases[name] != "" || isSetting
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
