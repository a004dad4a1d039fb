package serve

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"providergen.invalid/terraform/internal/api"
	"providergen.invalid/terraform/internal/value"
)

// MoveResourceState follows a moved block from a type that the resource once was. The state is then
// upgraded like any older state, and what the engine remembers goes with it.
func (s *server) MoveResourceState(
	ctx context.Context, req *tfprotov6.MoveResourceStateRequest,
) (*tfprotov6.MoveResourceStateResponse, error) {
	r := s.resources[req.TargetTypeName]
	if r == nil || req.SourceState == nil {
		return s.framework.MoveResourceState(ctx, req)
	}
	if reason := s.whyNotMoved(ctx, r, req); reason != "" {
		refusal := &tfprotov6.Diagnostic{
			Severity: tfprotov6.DiagnosticSeverityError,
			Summary:  fmt.Sprintf("Cannot move %s to %s", req.SourceTypeName, r.Name),
			Detail: reason + ", so its id could be that of another object. Use a removed block and an import " +
				"instead. If the type was renamed, `former_names` in providergen's config says so.",
		}
		return &tfprotov6.MoveResourceStateResponse{Diagnostics: []*tfprotov6.Diagnostic{refusal}}, nil
	}
	upgraded, err := s.UpgradeResourceState(ctx, &tfprotov6.UpgradeResourceStateRequest{
		TypeName: r.Name, Version: req.SourceSchemaVersion, RawState: req.SourceState,
	})
	if err != nil {
		return nil, err
	}
	resp := &tfprotov6.MoveResourceStateResponse{
		TargetState: upgraded.UpgradedState, TargetPrivate: req.SourcePrivate, Diagnostics: upgraded.Diagnostics,
	}
	if r.Identity == nil || upgraded.UpgradedState == nil {
		return resp, nil
	}
	state, err := upgraded.UpgradedState.Unmarshal(r.valueType(ctx))
	if err == nil {
		resp.TargetIdentity, err = r.identityData(ctx, load(r.Description, state))
	}
	return resp, err
}

// whyNotMoved is empty for a type that the config names. It is also empty for one that this provider no
// longer has, and whose state has exactly the shape of the resource's.
func (s *server) whyNotMoved(ctx context.Context, r *Resource, req *tfprotov6.MoveResourceStateRequest) string {
	source := req.SourceTypeName
	if slices.Contains(r.FormerNames, source) {
		return ""
	}
	if !strings.HasPrefix(source, s.of.Name+"_") {
		return source + " is another provider's type"
	}
	for _, create := range s.host.Resources(ctx) {
		var about resource.MetadataResponse
		create().Metadata(ctx, resource.MetadataRequest{ProviderTypeName: s.of.Name}, &about)
		if about.TypeName == source && source != r.Name {
			return source + " is still a type of its own"
		}
	}
	stored, _ := value.Parse(req.SourceState.JSON)
	for _, key := range value.Keys(stored) {
		if _, ok := r.Description.Root().Member(key); !ok && key != "timeouts" {
			return fmt.Sprintf("Its state has %s, which %s lacks", key, r.Name)
		}
	}
	for _, a := range r.Description.Attributes {
		_, isStored := value.Members(stored)[a.Name]
		if !isStored && (a.Flag == api.Required || slices.Contains(r.Description.Identity, a.Name)) {
			return fmt.Sprintf("Its state lacks %s, which %s needs", a.Name, r.Name)
		}
	}
	return ""
}
