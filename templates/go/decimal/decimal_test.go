package decimal

import (
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema/defaults"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

func TestADefaultEqualsWhatStateHolds(t *testing.T) {
	for _, text := range []string{"0.1", "-99.99", "0.5", "1e-07", "1e+300"} {
		stored, err := tfprotov6.DynamicValue{JSON: []byte(text)}.Unmarshal(tftypes.Number)
		if err != nil {
			t.Fatal(err)
		}
		var resp defaults.Float64Response
		Default(text).DefaultFloat64(t.Context(), defaults.Float64Request{}, &resp)
		if planned, err := resp.PlanValue.ToTerraformValue(t.Context()); err != nil || !planned.Equal(stored) {
			t.Errorf("%s is planned as %s; %v", text, planned, err)
		}
	}
}

func TestWhatIsNoFloat64IsAnError(t *testing.T) {
	for _, text := range []string{"many", "1e999"} {
		var resp defaults.Float64Response
		Default(text).DefaultFloat64(t.Context(), defaults.Float64Request{}, &resp)
		if !resp.Diagnostics.HasError() {
			t.Errorf("%s is planned as %s", text, resp.PlanValue)
		}
	}
}
