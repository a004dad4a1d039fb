package serve

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-framework-timeouts/resource/timeouts"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"

	"providergen.invalid/terraform/internal/api"
	"providergen.invalid/terraform/internal/value"
	"providergen.invalid/terraform/internal/wire"
)

const defaultTimeout = 20 * time.Minute

// Resource is one type of resource.
type Resource struct {
	Name       string
	Schema     func(context.Context) schema.Schema
	Validators func(context.Context) []resource.ConfigValidator
	API        api.Resource
	Hooks      Hooks
}

type servedResource struct {
	of *Resource
	connection
}

var _ interface {
	resource.ResourceWithConfigure
	resource.ResourceWithConfigValidators
	resource.ResourceWithImportState
	resource.ResourceWithModifyPlan
} = (*servedResource)(nil)

func (r *servedResource) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = r.of.Name
}

func (r *servedResource) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = r.of.Schema(ctx)
	if r.of.hasTimeouts() {
		resp.Schema.Blocks = map[string]schema.Block{"timeouts": timeouts.BlockAll(ctx)}
	}
	for name := range r.of.Hooks.Change {
		if _, ok := resp.Schema.Attributes[name]; !ok {
			resp.Diagnostics.AddError("Invalid hook", fmt.Sprintf("%s has a Change hook for %q, and no such attribute.", r.of.Name, name))
		}
	}
}

func (r *Resource) hasTimeouts() bool {
	_, taken := r.API.Root().Member("timeouts")
	return !taken
}

func (r *servedResource) ConfigValidators(ctx context.Context) []resource.ConfigValidator {
	if r.of.Validators == nil {
		return nil
	}
	return r.of.Validators(ctx)
}

func (r *servedResource) Configure(_ context.Context, req resource.ConfigureRequest, _ *resource.ConfigureResponse) {
	r.connection, _ = req.ProviderData.(connection)
}

// run gives one step its client and its deadline, and reports its error. The first of the values
// holds the timeouts.
func (r *servedResource) run(ctx context.Context, verb string, diags *diag.Diagnostics, values []any, step func(context.Context, calls) error) {
	limit := defaultTimeout
	if stated, err := time.ParseDuration(value.Text(value.At(values[0], "timeouts", verb))); err == nil && r.of.hasTimeouts() {
		limit = stated
	}
	ctx, cancel := context.WithTimeoutCause(ctx, limit, fmt.Errorf("timed out after %s; timeouts.%s sets the limit", limit, verb))
	defer cancel()
	c, err := r.calls(&r.of.API, r.of.Hooks, values...)
	if err == nil {
		err = step(ctx, c)
	}
	if err != nil {
		diags.AddError(fmt.Sprintf("Cannot %s %s", verb, r.of.Name), err.Error())
	}
}

func store(ctx context.Context, state *tfsdk.State, v any) {
	state.Raw = value.To(state.Schema.Type().TerraformType(ctx), v)
}

func (r *servedResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	planned, config := value.From(req.Plan.Raw), value.From(req.Config.Raw)
	r.run(ctx, "create", &resp.Diagnostics, []any{planned, config}, func(ctx context.Context, c calls) error {
		if c.Create == nil {
			return errSchemasOnly
		}
		state, err := c.create(ctx, planned, config)
		store(ctx, &resp.State, state)
		return err
	})
}

func (r *servedResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	if r.of.API.Read == nil {
		return
	}
	prior, known := value.From(req.State.Raw), recall(ctx, req.Private)
	r.run(ctx, "read", &resp.Diagnostics, []any{prior}, func(ctx context.Context, c calls) error {
		state, err := c.read(ctx, prior, &known)
		if errors.Is(err, errGone) {
			resp.State.RemoveResource(ctx)
			return nil
		}
		if err == nil {
			store(ctx, &resp.State, state)
			resp.Diagnostics.Append(known.store(ctx, resp.Private)...)
		}
		return err
	})
}

func (r *servedResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	planned, prior, config := value.From(req.Plan.Raw), value.From(req.State.Raw), value.From(req.Config.Raw)
	r.run(ctx, "update", &resp.Diagnostics, []any{planned, prior, config}, func(ctx context.Context, c calls) error {
		if recall(ctx, req.Private).isAdopting() {
			prior = wire.Disown(c.Root(), config, prior)
		}
		state, unremoved, err := c.update(ctx, wire.Change{Planned: planned, Prior: prior}, config)
		store(ctx, &resp.State, state)
		if err != nil {
			return err
		}
		if len(unremoved) > 0 {
			resp.Diagnostics.AddWarning("The API kept a removed value", fmt.Sprintf("%s still has %s, so the next plan will "+
				"show the removal again. Set the value that you want.", r.of.Name, strings.Join(unremoved, " and ")))
		}
		resp.Diagnostics.Append(memory{Unremoved: unremoved}.store(ctx, resp.Private)...)
		return nil
	})
}

func (r *servedResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	prior := value.From(req.State.Raw)
	r.run(ctx, "delete", &resp.Diagnostics, []any{prior}, func(ctx context.Context, c calls) error {
		if c.Delete != nil {
			return c.delete(ctx, prior)
		}
		resp.Diagnostics.AddWarning("The resource was not deleted",
			fmt.Sprintf("The API cannot delete a %s. It is no longer in state, and it still exists.", r.of.Name))
		return nil
	})
}

func (r *servedResource) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	identity, err := parseID(&r.of.API, req.ID)
	if r.of.API.Read == nil {
		err = errors.New("the API has no operation that reads it")
	}
	if err != nil {
		resp.Diagnostics.AddError("Cannot import "+r.of.Name, err.Error())
		return
	}
	store(ctx, &resp.State, identified(&r.of.API, identity, nil))
	resp.Diagnostics.Append(memory{Imported: true}.store(ctx, resp.Private)...)
}
