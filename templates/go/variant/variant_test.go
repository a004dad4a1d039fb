package variant

import (
	"maps"
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

type values = map[string]attr.Value

var (
	text    = types.StringValue
	unknown = types.StringUnknown()

	protocols = AnyOf{
		{Name: "Direct", Members: []string{"type", "address"},
			Values: map[string][]string{"type": {"DIRECT", "STATIC"}}},
		{Name: "BGP", Members: []string{"type", "asn", "peer"}, Required: []string{"asn", "peer"},
			Values: map[string][]string{"type": {"BGP"}}},
	}
)

func protocol(set values) (types.Object, schema.Schema) {
	all, kinds, attributes := values{}, map[string]attr.Type{}, map[string]schema.Attribute{}
	for _, name := range []string{"type", "address", "asn", "peer", "label"} {
		all[name], kinds[name], attributes[name] = types.StringNull(), types.StringType,
			schema.StringAttribute{Optional: true}
	}
	maps.Copy(all, set)
	return types.ObjectValueMust(kinds, all), schema.Schema{Attributes: attributes}
}

func TestAnyOf(t *testing.T) {
	for name, c := range map[string]struct {
		set  values
		want string
	}{
		"first variant":           {values{"type": text("STATIC"), "address": text("a")}, ""},
		"second variant":          {values{"type": text("BGP"), "asn": text("1"), "peer": text("p")}, ""},
		"member of no variant":    {values{"label": text("l")}, ""},
		"unknown value":           {values{"type": unknown, "asn": text("1"), "peer": text("p")}, ""},
		"unknown required member": {values{"type": text("BGP"), "asn": unknown, "peer": unknown}, ""},
		"unknown foreign member":  {values{"type": text("DIRECT"), "asn": unknown}, ""},
		"value outweighs members": {values{"type": text("BGP")}, `"BGP", where asn is required, and peer is required.`},
		"foreign member": {values{"type": text("DIRECT"), "asn": text("1")},
			`"Direct", where asn cannot be set.`},
		"fewest faults": {values{"asn": text("1"), "peer": text("p"), "address": text("a")},
			`"BGP", where address cannot be set.`},
		"wrong value": {values{"type": text("secret")},
			`"Direct", where type must be "DIRECT" or "STATIC".`},
	} {
		expect := func(subject string, diags diag.Diagnostics) {
			got, want := "", ""
			for _, d := range diags {
				got += d.Detail()
			}
			if c.want != "" {
				want = subject + ` must fit one of the variants "Direct" or "BGP". The nearest is ` + c.want
			}
			if got != want {
				t.Errorf("%s:\n got %s\nwant %s", name, got, want)
			}
		}
		object, root := protocol(c.set)
		raw, err := object.ToTerraformValue(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		config := tfsdk.Config{Schema: root, Raw: raw}

		var nested validator.ObjectResponse
		protocols.ValidateObject(t.Context(), validator.ObjectRequest{Path: path.Root("protocol"), ConfigValue: object},
			&nested)
		expect("Attribute protocol", nested.Diagnostics)

		var ofResource resource.ValidateConfigResponse
		protocols.ValidateResource(t.Context(), resource.ValidateConfigRequest{Config: config}, &ofResource)
		expect("The configuration", ofResource.Diagnostics)

		var ofDataSource datasource.ValidateConfigResponse
		protocols.ValidateDataSource(t.Context(), datasource.ValidateConfigRequest{Config: config}, &ofDataSource)
		expect("The configuration", ofDataSource.Diagnostics)
	}
}

func TestAnObjectThatIsUnsetOrUnknownPasses(t *testing.T) {
	kinds := map[string]attr.Type{"asn": types.StringType}
	demanding := AnyOf{{Name: "BGP", Members: []string{"asn"}, Required: []string{"asn"}}}
	for _, object := range []types.Object{types.ObjectNull(kinds), types.ObjectUnknown(kinds)} {
		var resp validator.ObjectResponse
		demanding.ValidateObject(t.Context(), validator.ObjectRequest{ConfigValue: object}, &resp)
		if resp.Diagnostics.HasError() {
			t.Errorf("%s: %v", object, resp.Diagnostics)
		}
	}
}
