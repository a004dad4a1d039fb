// Package constraint validates which attributes may be set together.
package constraint

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/action"
	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/ephemeral"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

// Rule is one constraint. It passes while a value that it depends on is unknown; Terraform
// validates again once that is known.
type Rule struct {
	// Kind is required_together, conflicts, exactly_one_of, required, allowed or forbidden.
	Kind string
	// Scope is the dotted path of the object, or collection of objects, that the other paths start in.
	Scope      string
	Attributes []string
	// When holds the values, as text, that each of these attributes must have for the rule to hold.
	When map[string][]string
}

var _ resource.ConfigValidator = Rule{}

// Description states the rule.
func (r Rule) Description(context.Context) string {
	names := strings.Join(r.Attributes, " and ")
	text := map[string]string{
		"required_together": names + " must be set together",
		"conflicts":         "at most one of " + names + " can be set",
		"exactly_one_of":    "exactly one of " + names + " must be set",
		"required":          names + " must be set",
		"allowed":           names + " can be set only",
		"forbidden":         names + " cannot be set",
	}[r.Kind]
	word := " when "
	for _, name := range slices.Sorted(maps.Keys(r.When)) {
		text += word + name + ` is "` + strings.Join(r.When[name], `" or "`) + `"`
		word = " and "
	}
	return text
}

// MarkdownDescription states the rule.
func (r Rule) MarkdownDescription(ctx context.Context) string {
	return r.Description(ctx)
}

// ValidateResource checks every object in the rule's scope that is set.
func (r Rule) ValidateResource(ctx context.Context, req resource.ValidateConfigRequest, resp *resource.ValidateConfigResponse) {
	resp.Diagnostics.Append(r.validate(ctx, req.Config, "resource")...)
}

// ValidateEphemeralResource is ValidateResource for an ephemeral resource.
func (r Rule) ValidateEphemeralResource(
	ctx context.Context, req ephemeral.ValidateConfigRequest, resp *ephemeral.ValidateConfigResponse,
) {
	resp.Diagnostics.Append(r.validate(ctx, req.Config, "ephemeral resource")...)
}

// ValidateAction is ValidateResource for an action.
func (r Rule) ValidateAction(ctx context.Context, req action.ValidateConfigRequest, resp *action.ValidateConfigResponse) {
	resp.Diagnostics.Append(r.validate(ctx, req.Config, "action")...)
}

func (r Rule) validate(ctx context.Context, config tfsdk.Config, noun string) diag.Diagnostics {
	var root types.Object
	diags := config.Get(ctx, &root)
	visit(root, path.Empty(), strings.FieldsFunc(r.Scope, func(c rune) bool { return c == '.' }), func(object types.Object, at path.Path) {
		if r.IsBroken(lookIn(object)) {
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

// IsBroken checks one object. The function gives the value at a dotted path in it, as text.
func (r Rule) IsBroken(look func(path string) (text string, isNull, isUnknown bool)) bool {
	holds := true
	for name, values := range r.When {
		text, isNull, isUnknown := look(name)
		if isUnknown {
			return false
		}
		holds = holds && !isNull && slices.Contains(values, text)
	}
	var set, unset int
	for _, name := range r.Attributes {
		if _, isNull, isUnknown := look(name); isNull {
			unset++
		} else if !isUnknown {
			set++
		}
	}
	if r.Kind == "allowed" {
		return !holds && set > 0
	}
	return holds && map[string]bool{
		"required_together": set > 0 && unset > 0,
		"conflicts":         set > 1,
		"exactly_one_of":    set > 1 || unset == len(r.Attributes),
		"required":          unset > 0,
		"forbidden":         set > 0,
	}[r.Kind]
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
