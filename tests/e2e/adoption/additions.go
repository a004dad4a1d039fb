package provider

import (
	"context"
	"net/http"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	sourceschema "github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/path"
	providerschema "github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"

	"example.com/terraform-provider-acme/internal/client"
	"example.com/terraform-provider-acme/internal/serve"
)

func init() {
	definition.Additions = serve.Additions{
		Resources:   []func() resource.Resource{func() resource.Resource { return &reboot{} }},
		DataSources: []func() datasource.DataSource{func() datasource.DataSource { return &operator{} }},
		Attributes:  map[string]providerschema.Attribute{"operator": providerschema.StringAttribute{Optional: true}},
	}
}

// reboot makes one call when it is created.
type reboot struct{ api serve.API }

func (r *reboot) Metadata(_ context.Context, req resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = req.ProviderTypeName + "_reboot"
}

func (r *reboot) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema.Attributes = map[string]schema.Attribute{"router": schema.StringAttribute{Required: true}}
}

func (r *reboot) Configure(_ context.Context, req resource.ConfigureRequest, _ *resource.ConfigureResponse) {
	r.api, _ = req.ProviderData.(serve.API)
}

func (r *reboot) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	var router string
	resp.Diagnostics.Append(req.Plan.GetAttribute(ctx, path.Root("router"), &router)...)
	body := map[string]any{"router": router, "by": r.api.Config["operator"]}
	if _, err := r.api.Do(ctx, &client.Request{Method: http.MethodPost, Path: "/reboots", Body: body}); err != nil {
		resp.Diagnostics.AddError("Cannot reboot", err.Error())
		return
	}
	resp.State.Raw = req.Plan.Raw
}

func (*reboot) Read(context.Context, resource.ReadRequest, *resource.ReadResponse)       {}
func (*reboot) Update(context.Context, resource.UpdateRequest, *resource.UpdateResponse) {}
func (*reboot) Delete(context.Context, resource.DeleteRequest, *resource.DeleteResponse) {}

// operator has the name of a generated data source, whose place it takes.
type operator struct{ api serve.API }

func (o *operator) Metadata(_ context.Context, req datasource.MetadataRequest, resp *datasource.MetadataResponse) {
	resp.TypeName = req.ProviderTypeName + "_operator"
}

func (o *operator) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	resp.Schema.Attributes = map[string]sourceschema.Attribute{"name": sourceschema.StringAttribute{Computed: true}}
}

func (o *operator) Configure(_ context.Context, req datasource.ConfigureRequest, _ *datasource.ConfigureResponse) {
	o.api, _ = req.ProviderData.(serve.API)
}

func (o *operator) Read(ctx context.Context, _ datasource.ReadRequest, resp *datasource.ReadResponse) {
	resp.Diagnostics.Append(resp.State.SetAttribute(ctx, path.Root("name"), o.api.Config["operator"])...)
}
