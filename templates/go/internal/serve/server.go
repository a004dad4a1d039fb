package serve

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"providergen.invalid/terraform/internal/api"
	"providergen.invalid/terraform/internal/value"
	"providergen.invalid/terraform/internal/wire"
)

// Server serves the provider. It steps in at the two places where the framework gives a resource
// no say: state of the present version in another shape, and a replacement that is not needed.
func (p *Provider) Server(version string) tfprotov6.ProviderServer {
	return server{providerserver.NewProtocol6(&servedProvider{p, version})(), p}
}

type server struct {
	tfprotov6.ProviderServer
	of *Provider
}

type replacementsKey struct{}

// replace notes that a change to this attribute replaces the resource that is being planned.
func replace(ctx context.Context, names []string) {
	at := tftypes.NewAttributePath()
	for _, name := range names {
		at = at.WithAttributeName(name)
	}
	paths := ctx.Value(replacementsKey{}).(*[]*tftypes.AttributePath)
	*paths = append(*paths, at)
}

// PlanResourceChange takes ModifyPlan's word over that of the schema's modifiers, which serve
// hand-written providers too and know nothing of imports, hooks or spellings.
func (s server) PlanResourceChange(ctx context.Context, req *tfprotov6.PlanResourceChangeRequest) (*tfprotov6.PlanResourceChangeResponse, error) {
	var paths []*tftypes.AttributePath
	resp, err := s.ProviderServer.PlanResourceChange(context.WithValue(ctx, replacementsKey{}, &paths), req)
	if err == nil && s.resource(req.TypeName) != nil {
		resp.RequiresReplace = paths
	}
	return resp, err
}

func (s server) UpgradeResourceState(ctx context.Context, req *tfprotov6.UpgradeResourceStateRequest) (*tfprotov6.UpgradeResourceStateResponse, error) {
	r := s.resource(req.TypeName)
	if r == nil || req.RawState == nil {
		return s.ProviderServer.UpgradeResourceState(ctx, req)
	}
	stored, err := value.Parse(req.RawState.JSON)
	if err != nil {
		return s.ProviderServer.UpgradeResourceState(ctx, req)
	}
	state, lost := r.upgrade(stored)
	upgraded := *req
	upgraded.Version, upgraded.RawState = r.Schema(ctx).Version, &tfprotov6.RawState{JSON: []byte(value.JSON(state))}
	resp, err := s.ProviderServer.UpgradeResourceState(ctx, &upgraded)
	if err == nil && len(lost) > 0 {
		resp.Diagnostics = append(resp.Diagnostics, &tfprotov6.Diagnostic{
			Severity: tfprotov6.DiagnosticSeverityWarning,
			Summary:  "Stored values do not fit the schema",
			Detail:   fmt.Sprintf("In %s, the type of %s has changed, and the old value cannot be converted.", r.Name, strings.Join(slices.Compact(lost), " and ")),
		})
	}
	return resp, err
}

func (s server) resource(name string) *Resource {
	if i := slices.IndexFunc(s.of.Resources, func(r *Resource) bool { return r.Name == name }); i >= 0 {
		return s.of.Resources[i]
	}
	return nil
}

func (r *Resource) upgrade(stored any) (state any, lost []string) {
	state, lost = r.Engine().Upgrade(stored)
	if r.hasTimeouts() {
		block := api.Attribute{Type: api.Object, Members: []api.Attribute{{Name: "create"}, {Name: "read"}, {Name: "update"}, {Name: "delete"}}}
		limits, _ := wire.Upgrade(block, value.At(stored, "timeouts"))
		state = value.With(state, []string{"timeouts"}, limits)
	}
	return state, lost
}
