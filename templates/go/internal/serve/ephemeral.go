package serve

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/ephemeral"
	"github.com/hashicorp/terraform-plugin-framework/ephemeral/schema"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"providergen.invalid/terraform/internal/engine"
	"providergen.invalid/terraform/internal/value"
)

// EphemeralResource is one type of ephemeral resource. API.Create or else API.Read opens it, and API.Delete closes it.
type EphemeralResource struct {
	*engine.Resource
	Schema     func(context.Context) schema.Schema
	Validators func(context.Context) []ephemeral.ConfigValidator
}

// GeneratedEphemeralResources returns a constructor for each. Their provider must be served by Hosted.
func (p *Provider) GeneratedEphemeralResources() (all []func() ephemeral.EphemeralResource) {
	for _, e := range p.EphemeralResources {
		all = append(all, func() ephemeral.EphemeralResource { return servedEphemeral{e} })
	}
	return all
}

func (p *servedProvider) EphemeralResources(context.Context) []func() ephemeral.EphemeralResource {
	return p.of.GeneratedEphemeralResources()
}

func (s *server) OpenEphemeralResource(
	ctx context.Context, req *tfprotov6.OpenEphemeralResourceRequest,
) (*tfprotov6.OpenEphemeralResourceResponse, error) {
	return s.framework.OpenEphemeralResource(s.begin(ctx), req)
}

func (s *server) CloseEphemeralResource(
	ctx context.Context, req *tfprotov6.CloseEphemeralResourceRequest,
) (*tfprotov6.CloseEphemeralResourceResponse, error) {
	return s.framework.CloseEphemeralResource(s.begin(ctx), req)
}

type servedEphemeral struct {
	of *EphemeralResource
}

var _ interface {
	ephemeral.EphemeralResourceWithClose
	ephemeral.EphemeralResourceWithConfigValidators
} = servedEphemeral{}

// openedKey is in the private data that Terraform holds in memory between Open and Close.
const openedKey = "opened"

type opened struct {
	Values json.RawMessage
	Memory engine.Memory
}

func (e servedEphemeral) engine() engine.Resource {
	return *e.of.Resource
}

func (e servedEphemeral) Metadata(_ context.Context, _ ephemeral.MetadataRequest, resp *ephemeral.MetadataResponse) {
	resp.TypeName = e.of.Name
}

func (e servedEphemeral) Schema(ctx context.Context, _ ephemeral.SchemaRequest, resp *ephemeral.SchemaResponse) {
	resp.Schema = e.of.Schema(ctx)
}

func (e servedEphemeral) ConfigValidators(ctx context.Context) []ephemeral.ConfigValidator {
	if e.of.Validators == nil {
		return nil
	}
	return e.of.Validators(ctx)
}

func withDefaultTimeout(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(ctx, engine.DefaultTimeout, fmt.Errorf("timed out after %s", engine.DefaultTimeout))
}

func (e servedEphemeral) Open(ctx context.Context, req ephemeral.OpenRequest, resp *ephemeral.OpenResponse) {
	if !isHosted(ctx, &resp.Diagnostics, e.of.Name) {
		return
	}
	connection := callOf(ctx).api.connection
	if req.ClientCapabilities.DeferralAllowed && connection.AwaitsApply() {
		resp.Deferred = &ephemeral.Deferred{Reason: ephemeral.DeferredReasonProviderConfigUnknown}
		return
	}
	ctx, cancel := withDefaultTimeout(ctx)
	defer cancel()
	result, err := connection.Open(ctx, e.engine(), load(e.of.Description, req.Config.Raw))
	if report(&resp.Diagnostics, "open", e.of.Name, result, err); err != nil {
		return
	}
	resp.Result.Raw = dump(e.of.Description, req.Config.Raw.Type(), result.State)
	kept := opened{json.RawMessage(value.JSON(result.State)), result.Memory}
	resp.Diagnostics.Append(resp.Private.SetKey(ctx, openedKey, []byte(value.JSON(kept)))...)
}

func (e servedEphemeral) Close(ctx context.Context, req ephemeral.CloseRequest, resp *ephemeral.CloseResponse) {
	text, diags := req.Private.GetKey(ctx, openedKey)
	resp.Diagnostics.Append(diags...)
	var kept opened
	if json.Unmarshal(text, &kept) != nil || !isHosted(ctx, &resp.Diagnostics, e.of.Name) {
		return
	}
	values, _ := value.Parse(kept.Values)
	// After Ctrl-C there is all the more reason to revoke it.
	ctx, cancel := withDefaultTimeout(context.WithoutCancel(ctx))
	defer cancel()
	result, err := callOf(ctx).api.connection.Close(ctx, e.engine(), values, kept.Memory)
	report(&resp.Diagnostics, "close", e.of.Name, result, err)
}
