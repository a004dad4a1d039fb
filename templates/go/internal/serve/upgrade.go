package serve

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"providergen.invalid/terraform/internal/api"
	"providergen.invalid/terraform/internal/value"
	"providergen.invalid/terraform/internal/wire"
)

func (s *server) UpgradeResourceState(
	ctx context.Context, req *tfprotov6.UpgradeResourceStateRequest,
) (*tfprotov6.UpgradeResourceStateResponse, error) {
	r := s.resources[req.TypeName]
	if r == nil || req.RawState == nil {
		return s.framework.UpgradeResourceState(ctx, req)
	}
	stored, err := value.Parse(req.RawState.JSON)
	if err != nil {
		return s.framework.UpgradeResourceState(ctx, req)
	}
	schema := r.Schema(ctx)
	state, lost := r.upgrade(schema.Type().TerraformType(ctx), stored)
	upgraded := *req
	upgraded.Version, upgraded.RawState = schema.Version, &tfprotov6.RawState{JSON: []byte(value.JSON(state))}
	resp, err := s.framework.UpgradeResourceState(ctx, &upgraded)
	if err == nil && len(lost) > 0 {
		resp.Diagnostics = append(resp.Diagnostics, &tfprotov6.Diagnostic{
			Severity: tfprotov6.DiagnosticSeverityWarning,
			Summary:  "Stored values do not fit the schema",
			Detail: fmt.Sprintf("In %s, the type of %s has changed, and the old value cannot be converted.",
				r.Name, strings.Join(slices.Compact(lost), " and ")),
		})
	}
	return resp, err
}

func (r *Resource) upgrade(t tftypes.Type, stored any) (state any, lost []string) {
	state, lost = r.Engine().Upgrade(unwrap(r.Description.Root(), t, stored))
	if r.hasTimeouts() {
		steps := []api.Attribute{{Name: "create"}, {Name: "read"}, {Name: "update"}, {Name: "delete"}}
		block := api.Attribute{Type: api.Object, Members: steps}
		limits, _ := wire.Upgrade(block, value.At(stored, "timeouts"))
		state = value.With(state, []string{"timeouts"}, limits)
	}
	return wrap(r.Description.Root(), t, state), lost
}
