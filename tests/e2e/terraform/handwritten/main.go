// A provider as its author would write it around generated packages. Its API is imaginary.
package main

import (
	"context"
	"log"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-framework/types/basetypes"

	"example.com/handwritten/internal/terraform/resource_router"
)

func main() {
	options := providerserver.ServeOpts{Address: "example.com/acme/acme"}
	err := providerserver.Serve(context.Background(), func() provider.Provider { return acme{} }, options)
	if err != nil {
		log.Fatal(err)
	}
}

type acme struct{}

func (acme) Metadata(_ context.Context, _ provider.MetadataRequest, resp *provider.MetadataResponse) {
	resp.TypeName = "acme"
}

func (acme) Schema(context.Context, provider.SchemaRequest, *provider.SchemaResponse) {}

func (acme) Configure(context.Context, provider.ConfigureRequest, *provider.ConfigureResponse) {}

func (acme) DataSources(context.Context) []func() datasource.DataSource { return nil }

func (acme) Resources(context.Context) []func() resource.Resource {
	return []func() resource.Resource{func() resource.Resource { return router{} }}
}

type router struct{}

func (router) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = "acme_router"
}

func (router) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = resource_router.RouterResourceSchema(ctx)
}

func (router) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	resp.Diagnostics = save(ctx, req.Plan, &resp.State)
}

func (router) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	resp.Diagnostics = save(ctx, req.Plan, &resp.State)
}

func (router) Read(context.Context, resource.ReadRequest, *resource.ReadResponse) {}

func (router) Delete(context.Context, resource.DeleteRequest, *resource.DeleteResponse) {}

// save derives each computed value from a configured one, which shows that it was decoded.
func save(ctx context.Context, plan tfsdk.Plan, state *tfsdk.State) diag.Diagnostics {
	var model resource_router.RouterModel
	diags := plan.Get(ctx, &model)
	var more diag.Diagnostics

	var location resource_router.Router_LocationModel
	diags.Append(model.Location.As(ctx, &location, basetypes.ObjectAsOptions{})...)
	location.Href = types.StringValue("/metros/" + location.MetroCode.ValueString())
	model.Location, more = types.ObjectValueFrom(ctx, resource_router.Router_LocationAttributeTypes(), location)
	diags.Append(more...)

	if !model.Order.IsNull() {
		var order resource_router.Router_OrderModel
		diags.Append(model.Order.As(ctx, &order, basetypes.ObjectAsOptions{})...)
		order.Number = types.StringValue("order-" + order.Term.String())
		model.Order, more = types.ObjectValueFrom(ctx, resource_router.Router_OrderAttributeTypes(), order)
		diags.Append(more...)
	}

	var routes []resource_router.Router_RoutesModel
	diags.Append(model.Routes.ElementsAs(ctx, &routes, false)...)
	for i := range routes {
		routes[i].ID = types.StringValue("route-" + routes[i].Prefix.ValueString())
	}
	model.Routes, more = types.ListValueFrom(ctx,
		types.ObjectType{AttrTypes: resource_router.Router_RoutesAttributeTypes()}, routes)
	diags.Append(more...)

	var policy struct{ Allow []string }
	diags.Append(model.Policy.Unmarshal(&policy)...)
	if model.ID.IsUnknown() {
		model.ID = types.StringValue(model.Name.ValueString() + ":" + strings.Join(policy.Allow, ","))
	}
	if model.Zone.IsUnknown() {
		model.Zone = types.StringValue("chosen")
	}
	model.UpdatedAt = types.StringValue("as " + model.Name.ValueString())

	diags.Append(state.Set(ctx, model)...)
	return diags
}
