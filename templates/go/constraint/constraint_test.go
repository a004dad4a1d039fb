package constraint

import (
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"providergen.invalid/terraform/constraint/rule"
)

func TestRules(t *testing.T) {
	values := map[byte]attr.Value{'-': types.Int64Null(), '?': types.Int64Unknown(), '1': types.Int64Value(1),
		'2': types.Int64Value(2)}
	kinds := map[string]attr.Type{"a": types.Int64Type, "b": types.Int64Type}
	both, first, when := []string{"a", "b"}, []string{"a"}, map[string][]string{"b": {"1"}}
	// Each configuration gives a and then b.
	for _, c := range []struct {
		rule       Rule
		fine, fail []string
	}{
		{Rule{Kind: "required_together", Attributes: both}, []string{"--", "11", "?-"}, []string{"1-", "-1"}},
		{Rule{Kind: "conflicts", Attributes: both}, []string{"--", "1-", "1?"}, []string{"11"}},
		{Rule{Kind: "exactly_one_of", Attributes: both}, []string{"1-", "?-", "1?"}, []string{"--", "11"}},
		{Rule{Kind: "required", Attributes: first, When: when}, []string{"11", "-2", "--", "-?"}, []string{"-1"}},
		{Rule{Kind: "allowed", Attributes: first, When: when}, []string{"11", "-2", "1?"}, []string{"12", "1-"}},
		{Rule{Kind: "forbidden", Attributes: first, When: when}, []string{"12", "-1", "1?"}, []string{"11"}},
	} {
		for i, config := range append(c.fine, c.fail...) {
			object := types.ObjectValueMust(kinds,
				map[string]attr.Value{"a": values[config[0]], "b": values[config[1]]})
			if got := rule.Rule(c.rule).IsBroken(lookIn(object)); got != (i >= len(c.fine)) {
				t.Errorf("%s with %s: broken is %v", c.rule.Kind, config, got)
			}
		}
	}
}
