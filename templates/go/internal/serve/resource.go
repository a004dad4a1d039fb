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

	"providergen.invalid/terraform/internal/engine"
	"providergen.invalid/terraform/internal/value"
	"providergen.invalid/terraform/internal/wire"
)

// Resource is one type of resource.
type Resource struct {
	*engine.Resource
	Schema     func(context.Context) schema.Schema
	Validators func(context.Context) []resource.ConfigValidator
	// PlansLikeSDK is set where it has blocks, or may have state that SDKv2 wrote.
	PlansLikeSDK bool
	// Identity is nil where the resource has none in Terraform.
	Identity *Identity
	// HasListResource is set where `terraform query` can list it.
	HasListResource bool
	// FormerNames are the types from which a moved block may bring state.
	FormerNames []string
}

// Engine returns the resource as the engine knows it.
func (r *Resource) Engine() engine.Resource {
	return *r.Resource
}

type servedResource struct {
	of         *Resource
	connection engine.Connection
}

func (r *Resource) served() resource.Resource {
	if r.Identity == nil {
		return &servedResource{of: r}
	}
	return identifiedResource{&servedResource{of: r}}
}

// generatedBehind is nil for a hand-written resource.
func generatedBehind(served resource.Resource) *Resource {
	switch r := served.(type) {
	case *servedResource:
		return r.of
	case identifiedResource:
		return r.of
	}
	return nil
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
	resp.Schema.Blocks = withoutSets(resp.Schema.Blocks)
	if r.of.hasTimeouts() {
		resp.Schema.Blocks["timeouts"] = timeouts.BlockAll(ctx)
	}
	for name := range r.of.Hooks.Change {
		if _, ok := r.of.Description.Root().Member(name); !ok {
			resp.Diagnostics.AddError("Invalid hook",
				fmt.Sprintf("%s has a Change hook for %q, and no such attribute.", r.of.Name, name))
		}
	}
}

func (r *Resource) hasTimeouts() bool {
	_, taken := r.Description.Root().Member("timeouts")
	return !taken
}

func (r *servedResource) ConfigValidators(ctx context.Context) []resource.ConfigValidator {
	if r.of.Validators == nil {
		return nil
	}
	return r.of.Validators(ctx)
}

func (r *servedResource) Configure(ctx context.Context, _ resource.ConfigureRequest, _ *resource.ConfigureResponse) {
	if c := callOf(ctx); c != nil {
		r.connection = c.api.connection
	}
}

// deadline gives a step the time that the resource's timeouts block allows it.
func (r *servedResource) deadline(ctx context.Context, verb string, values any) (context.Context, context.CancelFunc) {
	limit := r.of.Timeout()
	stated, err := time.ParseDuration(value.Text(value.At(values, "timeouts", verb)))
	if err == nil && r.of.hasTimeouts() {
		limit = stated
	}
	cause := fmt.Errorf("timed out after %s; timeouts.%s sets the limit", limit, verb)
	return context.WithTimeoutCause(ctx, limit, cause)
}

func (r *servedResource) ModifyPlan(
	ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse,
) {
	if !isHosted(ctx, &resp.Diagnostics, r.of.Name) {
		return
	}
	if req.Plan.Raw.IsNull() {
		add(&resp.Diagnostics, diag.NewWarningDiagnostic, r.of.Engine().PlanDestroy())
		return
	}
	t, root := req.Plan.Raw.Type(), r.of.Description.Root()
	config, prior := load(r.of.Description, req.Config.Raw), load(r.of.Description, req.State.Raw)
	isSame := false
	if r.of.PlansLikeSDK {
		inherited := loadInheritance(ctx, req.Private)
		s := inherited.separate(root, config, prior)
		inherited.warn(&resp.Diagnostics, r.of.Name, s)
		planned := planWithBlocks(r.of.Description, inherited.complete(root, config, prior), prior)
		resp.Plan.Raw = dump(r.of.Description, t, planned)
		config, prior, isSame = s.config, s.state, isUnchanged(root, s.config, s.state)
	}
	if prior == nil {
		resp.Plan.Raw = withValues(r.of.Description, resp.Plan.Raw, r.of.Engine().Digests(config, nil))
		return
	}
	memory := loadMemory(ctx, req.Private)
	managed := r.of.managed(config, prior, memory)
	plan := r.of.Engine().Plan(config, managed, memory)
	if !isSame && !plan.IsEmpty {
		reading, cancel := r.deadline(ctx, "read", prior)
		defer cancel()
		isSame = r.connection.IsOnlyShuffled(reading, r.of.Engine(), config, managed, memory)
	}
	hasSameTimeouts := !r.of.hasTimeouts() || value.Equal(value.At(config, "timeouts"), value.At(prior, "timeouts"))
	if (isSame || plan.IsEmpty) && hasSameTimeouts {
		resp.Plan.Raw = req.State.Raw
	}
	if len(plan.Clear) > 0 || plan.HasNewFile || !resp.Plan.Raw.Equal(req.State.Raw) {
		resp.Plan.Raw = withValues(r.of.Description, resp.Plan.Raw, plan.Values)
	}
	add(&resp.Diagnostics, diag.NewWarningDiagnostic, plan.UnreadFiles)
	hasServerDefaults := !value.Equal(managed, prior)
	if resp.Plan.Raw.Equal(req.State.Raw) {
		callOf(ctx).keepsServerDefaults = hasServerDefaults
		return
	}
	if hasServerDefaults && len(plan.Replace) == 0 {
		plan.Warnings = append(plan.Warnings, r.of.Engine().ImportedValuesWarning())
	}
	for _, names := range plan.Replace {
		callOf(ctx).replacements = append(callOf(ctx).replacements, pathTo(t, names))
	}
	add(&resp.Diagnostics, diag.NewWarningDiagnostic, plan.Warnings)
	add(&resp.Diagnostics, diag.NewErrorDiagnostic, plan.Errors)
}

// managed is the prior state without what an import found and the server is likely to have chosen. Terraform
// tells a provider nothing of an empty apply, so that lasts until the first write.
func (r *Resource) managed(config, prior any, memory engine.Memory) any {
	// Where a resource plans like SDKv2, its inheritance covers these values and more.
	if !memory.Imported || r.PlansLikeSDK {
		return prior
	}
	return wire.WithoutServerDefaults(r.Description.Root(), config, prior)
}

func (r *servedResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	planned := load(r.of.Description, req.Plan.Raw)
	ctx, cancel := r.deadline(ctx, "create", planned)
	defer cancel()
	result, err := r.connection.Create(ctx, r.of.Engine(), planned, load(r.of.Description, req.Config.Raw))
	report(&resp.Diagnostics, "create", r.of.Name, result, err)
	if r.of.PlansLikeSDK {
		resp.Diagnostics.Append(storeInheritance(ctx, resp.Private, nil)...)
	}
	store(ctx, r.of.Description, &resp.State, result.State)
	resp.Diagnostics.Append(storeMemory(ctx, resp.Private, result.Memory)...)
}

func (r *servedResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	if req.ClientCapabilities.DeferralAllowed && r.connection.AwaitsApply() {
		resp.Deferred = &resource.Deferred{Reason: resource.DeferredReasonProviderConfigUnknown}
		return
	}
	prior := load(r.of.Description, req.State.Raw)
	ctx, cancel := r.deadline(ctx, "read", prior)
	defer cancel()
	result, err := r.connection.Read(ctx, r.of.Engine(), prior, loadMemory(ctx, req.Private))
	if errors.Is(err, engine.ErrGone) {
		resp.State.RemoveResource(ctx)
		return
	}
	report(&resp.Diagnostics, "read", r.of.Name, result, err)
	store(ctx, r.of.Description, &resp.State, result.State)
	if isImport := result.Memory.Imported && result.Memory.Reads == 1; isImport && err == nil {
		resp.State.Raw = callOf(ctx).server.configurable(ctx, r.of, resp.State.Raw, dispensableInImport)
	}
	resp.Diagnostics.Append(storeMemory(ctx, resp.Private, result.Memory)...)
}

func (r *servedResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	planned, prior := load(r.of.Description, req.Plan.Raw), load(r.of.Description, req.State.Raw)
	config := load(r.of.Description, req.Config.Raw)
	ctx, cancel := r.deadline(ctx, "update", planned)
	defer cancel()
	memory := loadMemory(ctx, req.Private)
	root, sent := r.of.Description.Root(), planned
	s := separation{config: config, state: r.of.managed(config, prior, memory)}
	if r.of.PlansLikeSDK {
		inherited := loadInheritance(ctx, req.Private)
		sent, s = inherited.separate(root, config, planned).state, inherited.separate(root, config, prior)
	}
	result, err := r.connection.Update(ctx, r.of.Engine(), sent, s.config, s.state, memory)
	if r.of.PlansLikeSDK && err == nil {
		// The zero values that the engine never saw stay in the state, as the plan says.
		result.State = wire.Fill(root, planned, result.State)
		resp.Diagnostics.Append(storeInheritance(ctx, resp.Private, s.paths)...)
	}
	report(&resp.Diagnostics, "update", r.of.Name, result, err)
	store(ctx, r.of.Description, &resp.State, result.State)
	resp.Diagnostics.Append(storeMemory(ctx, resp.Private, result.Memory)...)
}

func (r *servedResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	prior := load(r.of.Description, req.State.Raw)
	ctx, cancel := r.deadline(ctx, "delete", prior)
	defer cancel()
	result, err := r.connection.Delete(ctx, r.of.Engine(), prior, loadMemory(ctx, req.Private))
	report(&resp.Diagnostics, "delete", r.of.Name, result, err)
}

func (r *servedResource) ImportState(
	ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse,
) {
	result, err := r.of.Engine().Import(req.ID)
	if req.ID == "" && req.Identity != nil && r.of.Identity != nil {
		result, err = r.of.Engine().ImportValues(r.of.fromIdentity(fromTerraform(req.Identity.Raw)))
	}
	if report(&resp.Diagnostics, "import", r.of.Name, result, err); err == nil {
		store(ctx, r.of.Description, &resp.State, result.State)
		resp.Diagnostics.Append(storeMemory(ctx, resp.Private, result.Memory)...)
	}
}
