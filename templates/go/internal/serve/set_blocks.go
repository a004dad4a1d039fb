package serve

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

// withoutSets returns blocks for the framework, with a list for each set. It finds a set's element by
// comparing whole values, which takes minutes where sets nest three deep. The two are alike in the
// protocol, so it is enough that the schema which Terraform receives has the sets again.
func withoutSets(blocks map[string]schema.Block) map[string]schema.Block {
	converted := map[string]schema.Block{}
	for name, block := range blocks {
		switch b := block.(type) {
		case schema.SingleNestedBlock:
			b.Blocks = withoutSets(b.Blocks)
			block = b
		case schema.ListNestedBlock:
			b.NestedObject.Blocks = withoutSets(b.NestedObject.Blocks)
			block = b
		case schema.SetNestedBlock:
			list := schema.ListNestedBlock{
				NestedObject: b.NestedObject, MarkdownDescription: b.MarkdownDescription,
				DeprecationMessage: b.DeprecationMessage,
			}
			list.NestedObject.Blocks = withoutSets(b.NestedObject.Blocks)
			for _, check := range b.Validators {
				list.Validators = append(list.Validators, setValidator{check})
			}
			block = list
		}
		converted[name] = block
	}
	return converted
}

// setValidator checks the list that stands for a set.
type setValidator struct{ validator.Set }

func (v setValidator) ValidateList(ctx context.Context, req validator.ListRequest, resp *validator.ListResponse) {
	if req.ConfigValue.IsUnknown() {
		return
	}
	set := types.SetNull(req.ConfigValue.ElementType(ctx))
	if !req.ConfigValue.IsNull() {
		set = types.SetValueMust(set.ElementType(ctx), req.ConfigValue.Elements())
	}
	var checked validator.SetResponse
	asSet := validator.SetRequest{
		Path: req.Path, PathExpression: req.PathExpression, Config: req.Config, ConfigValue: set,
	}
	v.ValidateSet(ctx, asSet, &checked)
	resp.Diagnostics.Append(checked.Diagnostics...)
}
