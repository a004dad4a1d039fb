// Package variant validates an object that merges the variants of a union.
package variant

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/action"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/ephemeral"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

const summary = "Invalid Attribute Combination"

// Variant is one form that the object may take.
type Variant struct {
	Name string
	// Members may be set. So may any attribute that no variant lists.
	Members []string
	// Required must be set.
	Required []string
	// Values holds what each of these string members may be.
	Values map[string][]string
}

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
	names := make([]string, len(a))
	for i, v := range a {
		names[i] = v.Name
	}
	return "must fit one of the variants " + alternatives(names)
}

// MarkdownDescription names the variants.
func (a AnyOf) MarkdownDescription(ctx context.Context) string {
	return a.Description(ctx)
}

// ValidateObject checks a nested object.
func (a AnyOf) ValidateObject(ctx context.Context, req validator.ObjectRequest, resp *validator.ObjectResponse) {
	if why := a.misfit(ctx, req.ConfigValue); why != "" {
		resp.Diagnostics.AddAttributeError(req.Path, summary, fmt.Sprintf("Attribute %s %s", req.Path, why))
	}
}

// ValidateResource checks a resource that is itself a union.
func (a AnyOf) ValidateResource(ctx context.Context, req resource.ValidateConfigRequest, resp *resource.ValidateConfigResponse) {
	resp.Diagnostics.Append(a.validateRoot(ctx, req.Config)...)
}

// ValidateDataSource checks a data source that is itself a union.
func (a AnyOf) ValidateDataSource(ctx context.Context, req datasource.ValidateConfigRequest, resp *datasource.ValidateConfigResponse) {
	resp.Diagnostics.Append(a.validateRoot(ctx, req.Config)...)
}

// ValidateEphemeralResource checks an ephemeral resource that is itself a union.
func (a AnyOf) ValidateEphemeralResource(
	ctx context.Context, req ephemeral.ValidateConfigRequest, resp *ephemeral.ValidateConfigResponse,
) {
	resp.Diagnostics.Append(a.validateRoot(ctx, req.Config)...)
}

// ValidateAction checks an action that is itself a union.
func (a AnyOf) ValidateAction(ctx context.Context, req action.ValidateConfigRequest, resp *action.ValidateConfigResponse) {
	resp.Diagnostics.Append(a.validateRoot(ctx, req.Config)...)
}

func (a AnyOf) validateRoot(ctx context.Context, config tfsdk.Config) diag.Diagnostics {
	var root types.Object
	diags := config.Get(ctx, &root)
	if why := a.misfit(ctx, root); why != "" {
		diags.AddError(summary, "The configuration "+why)
	}
	return diags
}

// Lookup gives the value of an object's member, as text.
type Lookup = func(name string) (text string, isNull, isUnknown bool)

func (a AnyOf) misfit(ctx context.Context, object types.Object) string {
	if object.IsNull() || object.IsUnknown() {
		return ""
	}
	members := object.Attributes()
	return a.Misfit(ctx, func(name string) (string, bool, bool) {
		member, ok := members[name]
		text, _ := member.(types.String)
		return text.ValueString(), ok && member.IsNull(), !ok || member.IsUnknown()
	})
}

// Misfit says which variant comes nearest and why it does not fit, or is empty if one fits.
func (a AnyOf) Misfit(ctx context.Context, config Lookup) string {
	if len(a) == 0 {
		return ""
	}
	var set []string
	for _, v := range a {
		for _, name := range v.Members {
			if _, isNull, isUnknown := config(name); !isNull && !isUnknown && !slices.Contains(set, name) {
				set = append(set, name)
			}
		}
	}
	slices.Sort(set)

	var nearest Variant
	var fewest []string
	var fewestValues int
	for _, v := range a {
		values := v.wrongValues(config)
		faults := slices.Concat(values, v.wrongMembers(config, set))
		if len(faults) == 0 {
			return ""
		}
		// A value such as type = "BGP" says more about what was meant than the members do.
		if fewest == nil || len(values) < fewestValues || len(values) == fewestValues && len(faults) < len(fewest) {
			nearest, fewest, fewestValues = v, faults, len(values)
		}
	}
	return fmt.Sprintf("%s. The nearest is %q, where %s.", a.Description(ctx), nearest.Name, strings.Join(fewest, ", and "))
}

// wrongValues never quotes what is configured, which may be sensitive.
func (v Variant) wrongValues(config Lookup) []string {
	var faults []string
	for _, name := range slices.Sorted(maps.Keys(v.Values)) {
		if text, isNull, isUnknown := config(name); !isNull && !isUnknown && !slices.Contains(v.Values[name], text) {
			faults = append(faults, name+" must be "+alternatives(v.Values[name]))
		}
	}
	return faults
}

func (v Variant) wrongMembers(config Lookup, set []string) []string {
	var faults []string
	for _, name := range v.Required {
		if _, isNull, _ := config(name); isNull {
			faults = append(faults, name+" is required")
		}
	}
	for _, name := range set {
		if !slices.Contains(v.Members, name) {
			faults = append(faults, name+" cannot be set")
		}
	}
	return faults
}

func alternatives(values []string) string {
	quoted := make([]string, len(values))
	for i, value := range values {
		quoted[i] = strconv.Quote(value)
	}
	return strings.Join(quoted, " or ")
}
