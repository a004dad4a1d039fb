package serve

import (
	"context"
	"strings"
	"testing"

	datasourceschema "github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	providerschema "github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"providergen.invalid/terraform/internal/api"
	"providergen.invalid/terraform/internal/engine"
)

func awaitingItsToken() *Provider {
	described := api.Resource{Read: &api.Operation{Method: "GET", Path: "/it"}}
	it := &engine.Resource{Name: "demo_it", Description: &described}
	return &Provider{
		Definition: &engine.Definition{
			Name:     "demo",
			Provider: engine.Provider{Endpoint: "http://127.0.0.1:1", Settings: []engine.Setting{{Attribute: "token"}}},
		},
		Schema: func(context.Context) providerschema.Schema {
			token := providerschema.StringAttribute{Optional: true}
			return providerschema.Schema{Attributes: map[string]providerschema.Attribute{"token": token}}
		},
		Resources: []*Resource{{Resource: it, Schema: func(context.Context) schema.Schema {
			return schema.Schema{Blocks: map[string]schema.Block{}}
		}}},
		DataSources: []*DataSource{{
			Resource: it,
			Schema:   func(context.Context) datasourceschema.Schema { return datasourceschema.Schema{} },
		}},
	}
}

func TestReadsAreDeferredWhileASettingIsUnknown(t *testing.T) {
	ctx, server := t.Context(), awaitingItsToken().Server("1")
	configType := tftypes.Object{AttributeTypes: map[string]tftypes.Type{"token": tftypes.String}}
	unknown := map[string]tftypes.Value{"token": tftypes.NewValue(tftypes.String, tftypes.UnknownValue)}
	config, _ := tfprotov6.NewDynamicValue(configType, tftypes.NewValue(configType, unknown))
	if _, err := server.ConfigureProvider(ctx, &tfprotov6.ConfigureProviderRequest{Config: &config}); err != nil {
		t.Fatal(err)
	}
	empty := &tfprotov6.DynamicValue{JSON: []byte("{}")}
	for _, isAllowed := range []bool{true, false} {
		check := func(deferred *tfprotov6.Deferred, diags []*tfprotov6.Diagnostic) {
			saysWhatToDo := len(diags) == 1 && strings.Contains(diags[0].Detail, "-target")
			if (deferred != nil) != isAllowed || isAllowed && len(diags) > 0 || !isAllowed && !saysWhatToDo {
				t.Errorf("where deferral is allowed is %t: %v, %+v", isAllowed, deferred, diags)
			}
		}
		read, _ := server.ReadResource(ctx, &tfprotov6.ReadResourceRequest{
			TypeName: "demo_it", CurrentState: empty,
			ClientCapabilities: &tfprotov6.ReadResourceClientCapabilities{DeferralAllowed: isAllowed},
		})
		check(read.Deferred, read.Diagnostics)
		found, _ := server.ReadDataSource(ctx, &tfprotov6.ReadDataSourceRequest{
			TypeName: "demo_it", Config: empty,
			ClientCapabilities: &tfprotov6.ReadDataSourceClientCapabilities{DeferralAllowed: isAllowed},
		})
		check(found.Deferred, found.Diagnostics)
	}
}
