package serve

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/hashicorp/terraform-plugin-framework-timeouts/action/timeouts"
	"github.com/hashicorp/terraform-plugin-framework/action"
	"github.com/hashicorp/terraform-plugin-framework/action/schema"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"providergen.invalid/terraform/internal/engine"
	"providergen.invalid/terraform/internal/value"
)

// Action is one type of action. Its call is API.Create.
type Action struct {
	*engine.Resource
	Schema     func(context.Context) schema.Schema
	Validators func(context.Context) []action.ConfigValidator
}

// GeneratedActions returns a constructor for each. Their provider must be served by Hosted.
func (p *Provider) GeneratedActions() (all []func() action.Action) {
	for _, a := range p.Actions {
		all = append(all, func() action.Action { return servedAction{a} })
	}
	return all
}

func (p *servedProvider) Actions(context.Context) []func() action.Action {
	return p.of.GeneratedActions()
}

func (s *server) InvokeAction(
	ctx context.Context, req *tfprotov6.InvokeActionRequest,
) (*tfprotov6.InvokeActionServerStream, error) {
	return s.framework.InvokeAction(s.begin(ctx), req)
}

// ValidateActionConfig undoes a fault of framework 1.19, which refuses every write-only value in an
// action as if Terraform were too old for it. Each version that has actions has those too.
func (s *server) ValidateActionConfig(
	ctx context.Context, req *tfprotov6.ValidateActionConfigRequest,
) (*tfprotov6.ValidateActionConfigResponse, error) {
	resp, err := s.framework.ValidateActionConfig(ctx, req)
	if err == nil {
		resp.Diagnostics = slices.DeleteFunc(resp.Diagnostics, func(d *tfprotov6.Diagnostic) bool {
			return d.Summary == "WriteOnly Attribute Not Allowed"
		})
	}
	return resp, err
}

type servedAction struct {
	of *Action
}

var _ action.ActionWithConfigValidators = servedAction{}

func (a servedAction) Metadata(_ context.Context, _ action.MetadataRequest, resp *action.MetadataResponse) {
	resp.TypeName = a.of.Name
}

func (a servedAction) Schema(ctx context.Context, _ action.SchemaRequest, resp *action.SchemaResponse) {
	resp.Schema = a.of.Schema(ctx)
	if _, isTaken := resp.Schema.Attributes["timeouts"]; !isTaken {
		resp.Schema.Blocks = map[string]schema.Block{"timeouts": timeouts.Block(ctx)}
	}
}

func (a servedAction) ConfigValidators(ctx context.Context) []action.ConfigValidator {
	if a.of.Validators == nil {
		return nil
	}
	return a.of.Validators(ctx)
}

func (a servedAction) Invoke(ctx context.Context, req action.InvokeRequest, resp *action.InvokeResponse) {
	if !isHosted(ctx, &resp.Diagnostics, a.of.Name) {
		return
	}
	config := load(a.of.Description, req.Config.Raw)
	stated, _ := time.ParseDuration(value.Text(value.At(config, "timeouts", "invoke")))
	limit := cmp.Or(stated, engine.DefaultTimeout)
	timedOut := fmt.Errorf("timed out after %s; timeouts.invoke sets the limit", limit)
	ctx, cancel := context.WithTimeoutCause(ctx, limit, timedOut)
	defer cancel()
	described := *a.of.Resource
	result, err := callOf(ctx).api.connection.Invoke(ctx, described, config, func(message string) {
		resp.SendProgress(action.InvokeProgressEvent{Message: message})
	})
	report(&resp.Diagnostics, "invoke", a.of.Name, result, err)
}
