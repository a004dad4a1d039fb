package serve

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/hashicorp/terraform-plugin-framework-timeouts/resource/timeouts"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"

	"providergen.invalid/terraform/internal/api"
	"providergen.invalid/terraform/internal/engine"
	"providergen.invalid/terraform/internal/value"
)

// Resource is one type of resource.
type Resource struct {
	Name       string
	Schema     func(context.Context) schema.Schema
	Validators func(context.Context) []resource.ConfigValidator
	API        api.Resource
	Hooks      Hooks
}

// Engine returns the resource as the engine knows it.
func (r *Resource) Engine() engine.Resource {
	return engine.Resource{Name: r.Name, Description: &r.API, Hooks: r.Hooks}
}

type servedResource struct {
	of         *Resource
	connection engine.Connection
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
	r.connection, _ = req.ProviderData.(engine.Connection)
}

// deadline gives a step the time that the resource's timeouts block allows it.
func (r *servedResource) deadline(ctx context.Context, verb string, values any) (context.Context, context.CancelFunc) {
	limit := engine.DefaultTimeout
	if stated, err := time.ParseDuration(value.Text(value.At(values, "timeouts", verb))); err == nil && r.of.hasTimeouts() {
		limit = stated
	}
	return context.WithTimeoutCause(ctx, limit, fmt.Errorf("timed out after %s; timeouts.%s sets the limit", limit, verb))
}

func (r *servedResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	if req.State.Raw.IsNull() || req.Plan.Raw.IsNull() {
		return
	}
	config, prior := fromTerraform(req.Config.Raw), fromTerraform(req.State.Raw)
	plan := r.of.Engine().Plan(config, prior, recall(ctx, req.Private))
	if plan.IsEmpty && (!r.of.hasTimeouts() || value.Equal(value.At(config, "timeouts"), value.At(prior, "timeouts"))) {
		resp.Plan.Raw = req.State.Raw
	}
	for _, name := range plan.Clear {
		resp.Plan.Raw = toTerraform(req.Plan.Raw.Type(), value.With(fromTerraform(resp.Plan.Raw), []string{name}, value.Unknown))
	}
	if resp.Plan.Raw.Equal(req.State.Raw) {
		return
	}
	for _, path := range plan.Replace {
		replace(ctx, path)
	}
	add(&resp.Diagnostics, diag.NewWarningDiagnostic, plan.Warnings)
	add(&resp.Diagnostics, diag.NewErrorDiagnostic, plan.Errors)
}

func (r *servedResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	planned := fromTerraform(req.Plan.Raw)
	ctx, cancel := r.deadline(ctx, "create", planned)
	defer cancel()
	result, err := r.connection.Create(ctx, r.of.Engine(), planned, fromTerraform(req.Config.Raw))
	report(&resp.Diagnostics, "create", r.of.Name, result, err)
	store(ctx, &resp.State, result.State)
	resp.Diagnostics.Append(remember(ctx, resp.Private, result.Memory)...)
}

func (r *servedResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	prior := fromTerraform(req.State.Raw)
	ctx, cancel := r.deadline(ctx, "read", prior)
	defer cancel()
	result, err := r.connection.Read(ctx, r.of.Engine(), prior, recall(ctx, req.Private))
	if errors.Is(err, engine.ErrGone) {
		resp.State.RemoveResource(ctx)
		return
	}
	report(&resp.Diagnostics, "read", r.of.Name, result, err)
	store(ctx, &resp.State, result.State)
	resp.Diagnostics.Append(remember(ctx, resp.Private, result.Memory)...)
}

func (r *servedResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	planned, config, prior := fromTerraform(req.Plan.Raw), fromTerraform(req.Config.Raw), fromTerraform(req.State.Raw)
	ctx, cancel := r.deadline(ctx, "update", planned)
	defer cancel()
	result, err := r.connection.Update(ctx, r.of.Engine(), planned, config, prior, recall(ctx, req.Private))
	report(&resp.Diagnostics, "update", r.of.Name, result, err)
	store(ctx, &resp.State, result.State)
	resp.Diagnostics.Append(remember(ctx, resp.Private, result.Memory)...)
}

func (r *servedResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	prior := fromTerraform(req.State.Raw)
	ctx, cancel := r.deadline(ctx, "delete", prior)
	defer cancel()
	result, err := r.connection.Delete(ctx, r.of.Engine(), prior)
	report(&resp.Diagnostics, "delete", r.of.Name, result, err)
}

func (r *servedResource) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	result, err := r.of.Engine().Import(req.ID)
	if report(&resp.Diagnostics, "import", r.of.Name, result, err); err == nil {
		store(ctx, &resp.State, result.State)
		resp.Diagnostics.Append(remember(ctx, resp.Private, result.Memory)...)
	}
}
