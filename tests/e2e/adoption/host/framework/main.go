// A framework provider that registers generated resources beside its own.
package main

import (
	"context"
	"log"
	"os"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	providerschema "github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringplanmodifier"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"

	"example.com/host/internal/terraform/generated"
)

func main() {
	server := generated.NewProtocol6(acme{})
	if os.Getenv("AS_BEFORE") != "" {
		server = providerserver.NewProtocol6(acme{})
	}
	if err := tf6server.Serve("example.com/acme/acme", server); err != nil {
		log.Fatal(err)
	}
}

type acme struct{}

func (acme) Metadata(_ context.Context, _ provider.MetadataRequest, resp *provider.MetadataResponse) {
	resp.TypeName, resp.Version = "acme", "2.3.4"
}

func (acme) Schema(_ context.Context, _ provider.SchemaRequest, resp *provider.SchemaResponse) {
	resp.Schema.Attributes = map[string]providerschema.Attribute{
		"base_url":  providerschema.StringAttribute{Required: true},
		"api_token": providerschema.StringAttribute{Optional: true, Sensitive: true},
	}
}

func (acme) Configure(context.Context, provider.ConfigureRequest, *provider.ConfigureResponse) {}

func (acme) DataSources(context.Context) []func() datasource.DataSource {
	return generated.DataSources()
}

func (acme) Resources(context.Context) []func() resource.Resource {
	return append(generated.Resources(), func() resource.Resource { return memo{} })
}

// memo lives in the state alone.
type memo struct{}

func (memo) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = "acme_memo"
}

func (memo) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema.Attributes = map[string]schema.Attribute{
		"text": schema.StringAttribute{Required: true,
			PlanModifiers: []planmodifier.String{stringplanmodifier.RequiresReplace()}},
	}
}

func (memo) Create(_ context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	resp.State.Raw = req.Plan.Raw
}

func (memo) Read(context.Context, resource.ReadRequest, *resource.ReadResponse)       {}
func (memo) Update(context.Context, resource.UpdateRequest, *resource.UpdateResponse) {}
func (memo) Delete(context.Context, resource.DeleteRequest, *resource.DeleteResponse) {}
