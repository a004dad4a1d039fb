// Package replace plans a replacement when an object or collection with computed members changes.
//
// The framework's RequiresReplace cannot do that. On any update the computed members that are not
// configured become unknown, so the value differs from its state and the resource is replaced.
package replace

import (
	"context"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/listplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/mapplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/objectplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/setplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

const description = "If a configured member changes, Terraform will destroy and recreate the resource."

// Object replaces the resource when a configured member of the object changes.
func Object() planmodifier.Object {
	return objectplanmodifier.RequiresReplaceIf(
		func(
			ctx context.Context, req planmodifier.ObjectRequest, resp *objectplanmodifier.RequiresReplaceIfFuncResponse,
		) {
			resp.RequiresReplace = changed(ctx, req.ConfigValue, req.PlanValue, req.StateValue, &resp.Diagnostics)
		}, description, description)
}

// List replaces the resource when an element is added, removed, moved or configured differently.
func List() planmodifier.List {
	return listplanmodifier.RequiresReplaceIf(
		func(ctx context.Context, req planmodifier.ListRequest, resp *listplanmodifier.RequiresReplaceIfFuncResponse) {
			resp.RequiresReplace = changed(ctx, req.ConfigValue, req.PlanValue, req.StateValue, &resp.Diagnostics)
		}, description, description)
}

// Set replaces the resource when an element is added, removed or configured differently.
func Set() planmodifier.Set {
	return setplanmodifier.RequiresReplaceIf(
		func(ctx context.Context, req planmodifier.SetRequest, resp *setplanmodifier.RequiresReplaceIfFuncResponse) {
			resp.RequiresReplace = changed(ctx, req.ConfigValue, req.PlanValue, req.StateValue, &resp.Diagnostics)
		}, description, description)
}

// Map replaces the resource when an element is added, removed or configured differently.
func Map() planmodifier.Map {
	return mapplanmodifier.RequiresReplaceIf(
		func(ctx context.Context, req planmodifier.MapRequest, resp *mapplanmodifier.RequiresReplaceIfFuncResponse) {
			resp.RequiresReplace = changed(ctx, req.ConfigValue, req.PlanValue, req.StateValue, &resp.Diagnostics)
		}, description, description)
}

func changed(ctx context.Context, config, plan, state attr.Value, diags *diag.Diagnostics) bool {
	configured, err := config.ToTerraformValue(ctx)
	if err != nil {
		diags.AddError("Cannot read the configuration", err.Error())
		return false
	}
	// A configured value that is not known yet may turn out to differ. Where there is none, every
	// unknown in the plan is the server's to fill in.
	return !configured.IsFullyKnown() || !matches(plan, state)
}

// matches reports whether plan equals state, with an unknown in plan standing for any value.
func matches(plan, state attr.Value) bool {
	if plan.IsUnknown() {
		return true
	}
	if plan.IsNull() || state.IsNull() {
		return plan.IsNull() == state.IsNull()
	}
	switch plan := plan.(type) {
	case types.Object:
		state, ok := state.(types.Object)
		return ok && maps.EqualFunc(plan.Attributes(), state.Attributes(), matches)
	case types.Map:
		state, ok := state.(types.Map)
		return ok && maps.EqualFunc(plan.Elements(), state.Elements(), matches)
	case types.List:
		state, ok := state.(types.List)
		return ok && slices.EqualFunc(plan.Elements(), state.Elements(), matches)
	case types.Set:
		state, ok := state.(types.Set)
		return ok && matchesInAnyOrder(plan.Elements(), state.Elements())
	}
	return plan.Equal(state)
}

func matchesInAnyOrder(plan, state []attr.Value) bool {
	for _, planned := range plan {
		if !slices.ContainsFunc(state, func(prior attr.Value) bool { return matches(planned, prior) }) {
			return false
		}
	}
	for _, prior := range state {
		if !slices.ContainsFunc(plan, func(planned attr.Value) bool { return matches(planned, prior) }) {
			return false
		}
	}
	return len(plan) == len(state)
}
