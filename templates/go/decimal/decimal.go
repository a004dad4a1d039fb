// Package decimal gives a number attribute a default that Terraform reads back unchanged.
//
// State holds numbers as decimals, which Terraform parses at a higher precision than a float64's.
// So the framework's StaticFloat64(0.1) differs from the 0.1 in state, and every plan is an update.
package decimal

import (
	"context"
	"math/big"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema/defaults"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

const terraformPrecision = 512

// Default is a number in decimal notation.
type Default string

var _ defaults.Float64 = Default("")

// Description gives the number.
func (d Default) Description(context.Context) string {
	return "value defaults to " + string(d)
}

// MarkdownDescription gives the number.
func (d Default) MarkdownDescription(context.Context) string {
	return "value defaults to `" + string(d) + "`"
}

// DefaultFloat64 plans the number as Terraform would parse it.
func (d Default) DefaultFloat64(ctx context.Context, req defaults.Float64Request, resp *defaults.Float64Response) {
	number, _, err := big.ParseFloat(string(d), 10, terraformPrecision, big.ToNearestEven)
	if err != nil {
		resp.Diagnostics.AddAttributeError(req.Path, "Invalid Default", err.Error())
		return
	}
	value, err := types.Float64Type.ValueFromTerraform(ctx, tftypes.NewValue(tftypes.Number, number))
	if err != nil {
		resp.Diagnostics.AddAttributeError(req.Path, "Invalid Default", err.Error())
		return
	}
	resp.PlanValue = value.(types.Float64)
}
