package serve

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"providergen.invalid/terraform/internal/api"
	"providergen.invalid/terraform/internal/value"
	"providergen.invalid/terraform/internal/wire"
)

// ModifyPlan decides what becomes of changes that no update can send.
func (r *servedResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	if req.State.Raw.IsNull() || req.Plan.Raw.IsNull() || req.Plan.Raw.Equal(req.State.Raw) {
		return
	}
	root, known := r.of.API.Root(), recall(ctx, req.Private)
	config, prior := value.From(req.Config.Raw), value.From(req.State.Raw)
	if known.Imported {
		owned := wire.Disown(root, config, prior)
		if known.isAdopting() && !value.Equal(owned, prior) {
			resp.Diagnostics.AddWarning("Imported values are left to the API", fmt.Sprintf("The configuration omits values "+
				"that this %s had when it was imported. They leave the state, and the API is not asked to remove them.", r.of.Name))
		}
		prior = owned
	}

	changes := slices.DeleteFunc(wire.FixedChanges(root, config, prior, known.Imported), func(change wire.Fixed) bool {
		return r.of.Hooks.Change[change.Path[0]] != nil
	})
	if adopted := wire.FixedChanges(root, config, prior, false); known.Imported && len(changes) == 0 && len(adopted) > 0 {
		var names []string
		for _, change := range adopted {
			names = append(names, strings.Join(change.Path, "."))
		}
		resp.Diagnostics.AddWarning("Configured values are adopted", fmt.Sprintf("The import of this %s found no value for %s. "+
			"What the configuration says is taken to be what it was created with.", r.of.Name, strings.Join(names, ", ")))
	}
	for _, change := range changes {
		if change.OnChange == api.Replace {
			replace(ctx, change.Path)
		}
	}
	if slices.ContainsFunc(changes, func(change wire.Fixed) bool { return change.OnChange == api.Replace }) {
		return
	}
	for _, change := range changes {
		name, at := strings.Join(change.Path, "."), path.Root(change.Path[0])
		if change.OnChange == api.Store {
			resp.Diagnostics.AddAttributeWarning(at, "The change has no effect", fmt.Sprintf(
				"%s only steers how a %s is created. The new value is stored in state, and the API is not told.", name, r.of.Name))
			continue
		}
		resp.Diagnostics.AddAttributeError(at, "The update cannot change "+name, fmt.Sprintf(
			"The API's update of a %s does not take %s. Keep the old value, or taint the resource to create it anew.\n\n"+
				"The provider's author can add a hook, Hooks.Change[%q], that calls the operation which changes it, "+
				"or set `replace: true` for it in providergen's config.", r.of.Name, name, change.Path[0]))
	}
}
