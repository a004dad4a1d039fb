// Package constraint validates which attributes may be set together.
package constraint

import (
	"context"
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/action"
	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/ephemeral"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"providergen.invalid/terraform/constraint/rule"
)

// Rule is one constraint, as a validator. Terraform validates again once an unknown value is known.
type Rule rule.Rule

var _ resource.ConfigValidator = Rule{}

// Description states the rule.
func (r Rule) Description(context.Context) string {
	return rule.Rule(r).String()
}

// MarkdownDescription states the rule.
func (r Rule) MarkdownDescription(ctx context.Context) string {
	return r.Description(ctx)
}

// ValidateResource checks every object in the rule's scope that is set.
func (r Rule) ValidateResource(
	ctx context.Context, req resource.ValidateConfigRequest, resp *resource.ValidateConfigResponse,
) {
	resp.Diagnostics.Append(r.validate(ctx, req.Config, "resource")...)
}

// ValidateEphemeralResource is ValidateResource for an ephemeral resource.
func (r Rule) ValidateEphemeralResource(
	ctx context.Context, req ephemeral.ValidateConfigRequest, resp *ephemeral.ValidateConfigResponse,
) {
	resp.Diagnostics.Append(r.validate(ctx, req.Config, "ephemeral resource")...)
}

// ValidateAction is ValidateResource for an action.
func (r Rule) ValidateAction(
	ctx context.Context, req action.ValidateConfigRequest, resp *action.ValidateConfigResponse,
) {
	resp.Diagnostics.Append(r.validate(ctx, req.Config, "action")...)
}

func (r Rule) validate(ctx context.Context, config tfsdk.Config, noun string) diag.Diagnostics {
	var root types.Object
	diags := config.Get(ctx, &root)
	scope := strings.FieldsFunc(r.Scope, func(c rune) bool { return c == '.' })
	visit(root, path.Empty(), scope, func(object types.Object, at path.Path) {
		if rule.Rule(r).IsBroken(lookIn(object)) {
			where := "In this " + noun
			if len(at.Steps()) > 0 {
				where = "In " + at.String()
			}
			first, _, _ := strings.Cut(r.Attributes[0], ".")
			detail := fmt.Sprintf("%s, %s.", where, r.Description(ctx))
			diags.AddAttributeError(at.AtName(first), "Invalid Attribute Combination", detail)
		}
	})
	return diags
}

func visit(v attr.Value, at path.Path, names []string, check func(types.Object, path.Path)) {
	if v == nil || v.IsNull() || v.IsUnknown() {
		return
	}
	switch v := v.(type) {
	case types.Object:
		if len(names) == 0 {
			check(v, at)
		} else {
			visit(v.Attributes()[names[0]], at.AtName(names[0]), names[1:], check)
		}
	case types.List:
		for i, element := range v.Elements() {
			visit(element, at.AtListIndex(i), names, check)
		}
	case types.Set:
		for _, element := range v.Elements() {
			// The path of an element would show its value, which may be sensitive.
			visit(element, at, names, check)
		}
	case types.Map:
		for key, element := range v.Elements() {
			visit(element, at.AtMapKey(key), names, check)
		}
	}
}

func lookIn(object types.Object) func(string) (string, bool, bool) {
	return func(path string) (string, bool, bool) {
		v := member(object, path)
		return text(v), v.IsNull(), v.IsUnknown()
	}
}

// member is null or unknown if an object on the way is.
func member(v attr.Value, dotted string) attr.Value {
	for name := range strings.SplitSeq(dotted, ".") {
		// An object may be the one element of a list or a set.
		if wrapper, ok := v.(interface{ Elements() []attr.Value }); ok && len(wrapper.Elements()) == 1 {
			v = wrapper.Elements()[0]
		}
		if object, ok := v.(types.Object); ok && !v.IsNull() && !v.IsUnknown() {
			v = object.Attributes()[name]
		}
	}
	return v
}

func text(v attr.Value) string {
	if s, ok := v.(types.String); ok {
		return s.ValueString()
	}
	return v.String()
}
