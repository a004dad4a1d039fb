package serve

import (
	"context"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"providergen.invalid/terraform/internal/api"
	"providergen.invalid/terraform/internal/value"
)

// A server may hold a value that no configuration can have, such as one outside the spec's enum. Terraform
// writes a configuration from a listed state, and compares it with an imported one, so both leave it out.

// dispensable says whether an attribute that validation refuses can be left null.
type dispensable func(a api.Attribute, refusal *tfprotov6.Diagnostic) bool

// dispensableInImport is for optional attributes, whose null leaves the value to the server.
func dispensableInImport(a api.Attribute, refusal *tfprotov6.Diagnostic) bool {
	// This is how the framework's validators of one value begin, unlike those of a combination.
	isAboutValue := strings.HasPrefix(refusal.Summary, "Invalid Attribute Value")
	return a.Flag == api.Optional && a.OnChange == api.Send && isAboutValue
}

func dispensableInList(a api.Attribute, refusal *tfprotov6.Diagnostic) bool {
	return a.Flag == api.OptionalComputed && a.Default == "" || dispensableInImport(a, refusal)
}

// configurable returns the state without the dispensable values that validation refuses.
func (s *server) configurable(ctx context.Context, r *Resource, state tftypes.Value, may dispensable) tftypes.Value {
	for {
		keys := r.firstDispensable(fromTerraform(state), s.refusals(ctx, r, state), may)
		if keys == nil {
			return state
		}
		state = toTerraform(state.Type(), value.With(fromTerraform(state), keys, nil))
	}
}

// refusals are what validation says of the configuration that Terraform would write for a state.
func (s *server) refusals(ctx context.Context, r *Resource, state tftypes.Value) []*tfprotov6.Diagnostic {
	encoded, err := tfprotov6.NewDynamicValue(state.Type(), state)
	if err != nil {
		return nil
	}
	written, err := s.GenerateResourceConfig(ctx, &tfprotov6.GenerateResourceConfigRequest{
		TypeName: r.Name, State: &encoded,
	})
	if err != nil || written.Config == nil {
		return nil
	}
	checked, err := s.ValidateResourceConfig(ctx, &tfprotov6.ValidateResourceConfigRequest{
		TypeName: r.Name, Config: written.Config,
	})
	if err != nil {
		return nil
	}
	return checked.Diagnostics
}

// firstDispensable is the path of a refused value that can go, or of the innermost that can and holds it.
func (r *Resource) firstDispensable(state any, refusals []*tfprotov6.Diagnostic, may dispensable) []string {
	for _, refusal := range refusals {
		if refusal.Severity != tfprotov6.DiagnosticSeverityError || refusal.Attribute == nil {
			continue
		}
		var keys, innermost []string
		for _, step := range refusal.Attribute.Steps() {
			name, isName := step.(tftypes.AttributeName)
			if !isName {
				break
			}
			keys = append(keys, string(name))
			if value.At(state, keys...) != nil && may(r.Description.Attribute(strings.Join(keys, ".")), refusal) {
				innermost = keys
			}
		}
		if innermost != nil {
			return innermost
		}
	}
	return nil
}

// valueType is that of the resource's state, with its timeouts block.
func (r *Resource) valueType(ctx context.Context) tftypes.Type {
	var described resource.SchemaResponse
	r.served().Schema(ctx, resource.SchemaRequest{}, &described)
	return described.Schema.Type().TerraformType(ctx)
}
