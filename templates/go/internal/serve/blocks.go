package serve

import (
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"providergen.invalid/terraform/internal/api"
	"providergen.invalid/terraform/internal/value"
)

// unwrap takes each object out of the list or set of one in which Terraform's type t holds it.
func unwrap(a api.Attribute, t tftypes.Type, v any) any {
	if inner, ok := wrappedType(a, t); ok {
		list, isList := v.([]any)
		if t = inner; isList && len(list) == 0 {
			return nil
		} else if len(list) == 1 {
			v = list[0]
		}
	}
	return withInner(a, t, v, unwrap)
}

// wrap is the reverse of unwrap.
func wrap(a api.Attribute, t tftypes.Type, v any) any {
	inner, ok := wrappedType(a, t)
	switch {
	case ok && v == nil && a.Flag == api.Computed:
		// Configurations call one() and length() on it, which refuse null.
		return []any{}
	case ok && value.IsSet(v):
		return []any{withInner(a, inner, v, wrap)}
	}
	return withInner(a, t, v, wrap)
}

func wrappedType(a api.Attribute, t tftypes.Type) (tftypes.Type, bool) {
	inner := elementType(t)
	return inner, a.Type == api.Object && inner != nil
}

func elementType(t tftypes.Type) tftypes.Type {
	switch t := t.(type) {
	case tftypes.List:
		return t.ElementType
	case tftypes.Set:
		return t.ElementType
	case tftypes.Map:
		return t.ElementType
	}
	return nil
}

// withInner returns a copy of v with each of its members or elements converted.
func withInner(a api.Attribute, t tftypes.Type, v any, convert func(api.Attribute, tftypes.Type, any) any) any {
	if len(a.Members) == 0 {
		return v
	}
	object, isObject := t.(tftypes.Object)
	switch v := v.(type) {
	case value.Object:
		converted := value.Object{}
		for name, inner := range v {
			if m, ok := a.Member(name); ok && isObject {
				inner = convert(m, object.AttributeTypes[name], inner)
			} else if a.Type == api.Map {
				inner = convert(a.Element(), elementType(t), inner)
			}
			converted[name] = inner
		}
		return converted
	case []any:
		if isObject {
			return v
		}
		converted := []any{}
		for _, element := range v {
			converted = append(converted, convert(a.Element(), elementType(t), element))
		}
		return converted
	}
	return v
}

// pathTo ends at the first collection, since an attribute's name cannot lead into one.
func pathTo(t tftypes.Type, names []string) *tftypes.AttributePath {
	at := tftypes.NewAttributePath()
	for _, name := range names {
		object, ok := t.(tftypes.Object)
		if !ok {
			break
		}
		at, t = at.WithAttributeName(name), object.AttributeTypes[name]
	}
	return at
}

// describeBlocks adds to a served schema what the framework has no words for, or was not told: which
// blocks and members are required, which blocks may appear only once, and which are sets in type t.
func describeBlocks(a api.Attribute, t tftypes.Type, schema *tfprotov6.SchemaBlock) {
	for _, attribute := range schema.Attributes {
		if m, ok := a.Member(attribute.Name); ok && m.Flag == api.Required {
			attribute.Required, attribute.Optional = true, false
		}
	}
	for _, block := range schema.BlockTypes {
		m, ok := a.Member(block.TypeName)
		if !ok {
			continue
		}
		own := t.(tftypes.Object).AttributeTypes[m.Name]
		if _, ok := own.(tftypes.Set); ok {
			block.Nesting = tfprotov6.SchemaNestedBlockNestingModeSet
		}
		if element := elementType(own); element != nil {
			if own = element; m.Type == api.Object {
				block.MaxItems = 1
			}
			if m.Flag == api.Required {
				block.MinItems = 1
			}
		}
		describeBlocks(m, own, block.Block)
	}
}
