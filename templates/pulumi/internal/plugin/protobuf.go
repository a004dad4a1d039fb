package plugin

import (
	"encoding/json"
	"errors"
	"slices"
	"strconv"

	"github.com/pulumi/pulumi/sdk/v3/go/property"
	"github.com/pulumi/pulumi/sdk/v3/go/propertyrpc"
	"google.golang.org/protobuf/types/known/structpb"

	"providergen.invalid/terraform/internal/value"
)

// asset is an asset, an archive or a reference to a resource. No attribute takes one.
type asset struct {
	original *property.Value
}

func hasAsset(v any) bool {
	_, isAsset := v.(asset)
	return isAsset || slices.ContainsFunc(inside(v), hasAsset)
}

// unmarshaler converts the objects of one request, and keeps their errors for one check.
type unmarshaler struct {
	err error
}

// object gives the values of package value, with a secret wherever Pulumi marks one.
func (u *unmarshaler) object(s *structpb.Struct) value.Object {
	properties, err := propertyrpc.Unmarshal(s)
	u.err = errors.Join(u.err, err)
	return value.Members(fromProperty(property.New(properties)))
}

func fromProperty(v property.Value) any {
	switch {
	case v.Secret():
		return secret{fromProperty(v.WithSecret(false))}
	case v.IsComputed():
		return value.Unknown
	case v.IsNull():
		return nil
	case v.IsBool():
		return v.AsBool()
	case v.IsString():
		return v.AsString()
	case v.IsNumber():
		return json.Number(strconv.FormatFloat(v.AsNumber(), 'f', -1, 64))
	case v.IsArray():
		return each(v.AsArray().AsSlice(), fromProperty)
	case v.IsMap():
		object := value.Object{}
		for key, member := range v.AsMap().All {
			object[key] = fromProperty(member)
		}
		return object
	}
	return asset{&v}
}

func toProto(object any) *structpb.Struct {
	return propertyrpc.Marshal(toProperty(value.Members(object)).AsMap())
}

func toProperty(v any) property.Value {
	switch v := v.(type) {
	case nil:
		return property.Value{}
	case secret:
		return toProperty(v.value).WithSecret(true)
	case asset:
		return *v.original
	case bool:
		return property.New(v)
	case string:
		return property.New(v)
	case json.Number:
		number, _ := v.Float64()
		return property.New(number)
	case []any:
		return property.New(each(v, toProperty))
	case value.Object:
		members := map[string]property.Value{}
		for key, member := range v {
			members[key] = toProperty(member)
		}
		return property.New(members)
	}
	return property.New(property.Computed)
}
