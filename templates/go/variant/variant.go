// Package variant validates an object that merges the variants of a union.
package variant

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/action"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/ephemeral"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"providergen.invalid/terraform/variant/union"
)

const summary = "Invalid Attribute Combination"

// Variant is one form that the object may take.
type Variant = union.Variant

// AnyOf accepts a configuration that fits at least one of its variants. A value that is not known
// yet fits them all; Terraform validates again once it is known.
type AnyOf []Variant

var (
	_ validator.Object           = AnyOf{}
	_ resource.ConfigValidator   = AnyOf{}
	_ datasource.ConfigValidator = AnyOf{}
)

// Description names the variants.
func (a AnyOf) Description(context.Context) string {
	return union.Union(a).String()
}

// MarkdownDescription names the variants.
func (a AnyOf) MarkdownDescription(ctx context.Context) string {
	return a.Description(ctx)
}

// ValidateObject checks a nested object.
func (a AnyOf) ValidateObject(_ context.Context, req validator.ObjectRequest, resp *validator.ObjectResponse) {
	if why := a.misfit(req.ConfigValue); why != "" {
		resp.Diagnostics.AddAttributeError(req.Path, summary, fmt.Sprintf("Attribute %s %s", req.Path, why))
	}
}

// ValidateResource checks a resource that is itself a union.
func (a AnyOf) ValidateResource(
	ctx context.Context, req resource.ValidateConfigRequest, resp *resource.ValidateConfigResponse,
) {
	resp.Diagnostics.Append(a.validateRoot(ctx, req.Config)...)
}

// ValidateDataSource checks a data source that is itself a union.
func (a AnyOf) ValidateDataSource(
	ctx context.Context, req datasource.ValidateConfigRequest, resp *datasource.ValidateConfigResponse,
) {
	resp.Diagnostics.Append(a.validateRoot(ctx, req.Config)...)
}

// ValidateEphemeralResource checks an ephemeral resource that is itself a union.
func (a AnyOf) ValidateEphemeralResource(
	ctx context.Context, req ephemeral.ValidateConfigRequest, resp *ephemeral.ValidateConfigResponse,
) {
	resp.Diagnostics.Append(a.validateRoot(ctx, req.Config)...)
}

// ValidateAction checks an action that is itself a union.
func (a AnyOf) ValidateAction(
	ctx context.Context, req action.ValidateConfigRequest, resp *action.ValidateConfigResponse,
) {
	resp.Diagnostics.Append(a.validateRoot(ctx, req.Config)...)
}

func (a AnyOf) validateRoot(ctx context.Context, config tfsdk.Config) diag.Diagnostics {
	var root types.Object
	diags := config.Get(ctx, &root)
	if why := a.misfit(root); why != "" {
		diags.AddError(summary, "The configuration "+why)
	}
	return diags
}

func (a AnyOf) misfit(object types.Object) string {
	if object.IsNull() || object.IsUnknown() {
		return ""
	}
	members := object.Attributes()
	return union.Union(a).Misfit(func(name string) (string, bool, bool) {
		member, ok := members[name]
		text, _ := member.(types.String)
		return text.ValueString(), ok && member.IsNull(), !ok || member.IsUnknown()
	})
}
