package serve

import (
	"context"
	"encoding/json"
	"math/big"

	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"providergen.invalid/terraform/internal/api"
	"providergen.invalid/terraform/internal/value"
)

// fromTerraform converts a Terraform value. As cannot fail where the type has just been checked.
func fromTerraform(v tftypes.Value) any {
	if !v.IsKnown() {
		return value.Unknown
	}
	if v.IsNull() {
		return nil
	}
	switch v.Type().(type) {
	case tftypes.Object, tftypes.Map:
		var members map[string]tftypes.Value
		_ = v.As(&members)
		object := make(value.Object, len(members))
		for name, member := range members {
			object[name] = fromTerraform(member)
		}
		return object
	case tftypes.List, tftypes.Set, tftypes.Tuple:
		var elements []tftypes.Value
		_ = v.As(&elements)
		list := make([]any, len(elements))
		for i, element := range elements {
			list[i] = fromTerraform(element)
		}
		return list
	}
	switch {
	case v.Type().Is(tftypes.Number):
		number := new(big.Float)
		_ = v.As(number)
		return json.Number(number.SetPrec(value.Precision).Text('f', -1))
	case v.Type().Is(tftypes.Bool):
		var truth bool
		_ = v.As(&truth)
		return truth
	}
	var text string
	_ = v.As(&text)
	return text
}

// toTerraform converts a value of the given type. Members that it lacks are null.
func toTerraform(t tftypes.Type, v any) tftypes.Value {
	if v == value.Unknown {
		return tftypes.NewValue(t, tftypes.UnknownValue)
	}
	if v == nil {
		return tftypes.NewValue(t, nil)
	}
	members := map[string]tftypes.Value{}
	switch t := t.(type) {
	case tftypes.Object:
		for name, memberType := range t.AttributeTypes {
			members[name] = toTerraform(memberType, value.At(v, name))
		}
		return tftypes.NewValue(t, members)
	case tftypes.Map:
		for key, element := range value.Members(v) {
			members[key] = toTerraform(t.ElementType, element)
		}
		return tftypes.NewValue(t, members)
	case tftypes.List:
		return tftypes.NewValue(t, toEach(t.ElementType, v))
	case tftypes.Set:
		return tftypes.NewValue(t, toEach(t.ElementType, v))
	}
	if number, ok := v.(json.Number); ok {
		return tftypes.NewValue(t, value.Float(number))
	}
	return tftypes.NewValue(t, v)
}

func toEach(t tftypes.Type, list any) []tftypes.Value {
	elements := []tftypes.Value{}
	for _, element := range value.Elements(list) {
		elements = append(elements, toTerraform(t, element))
	}
	return elements
}

// withValues returns a plan with other values at some dotted paths.
func withValues(r *api.Resource, plan tftypes.Value, values value.Object) tftypes.Value {
	for path, v := range values {
		plan = dump(r, plan.Type(), value.With(load(r, plan), value.Steps(path), v))
	}
	return plan
}

// load returns the whole of a configuration, a plan or a state, as the engine takes it.
func load(r *api.Resource, raw tftypes.Value) any {
	return unwrap(r.Root(), raw.Type(), fromTerraform(raw))
}

// dump is the reverse of load.
func dump(r *api.Resource, t tftypes.Type, v any) tftypes.Value {
	return toTerraform(t, wrap(r.Root(), t, v))
}

func store(ctx context.Context, r *api.Resource, state *tfsdk.State, v any) {
	state.Raw = dump(r, state.Schema.Type().TerraformType(ctx), v)
}
