// Package wire turns attributes into bodies and bodies into attributes. It makes no calls.
package wire

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"providergen.invalid/terraform/internal/api"
	"providergen.invalid/terraform/internal/value"
)

// Decode gives a value from a response its attribute's names and types. Whatever cannot be
// converted without loss is null in the result, and named in the error.
func Decode(a api.Attribute, body any) (any, error) {
	var d decoder
	decoded := d.decode(a, body, a.Name)
	return decoded, errors.Join(d.faults...)
}

// Mismatch is a value of another type than its attribute's.
type Mismatch struct {
	// Path is dotted, with the indexes and keys of collections.
	Path    string
	message string
}

func (m Mismatch) Error() string { return m.message }

// Mismatches lists those in an error from Decode.
func Mismatches(err error) (found []Mismatch) {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		for _, fault := range joined.Unwrap() {
			found = append(found, fault.(Mismatch))
		}
	}
	return found
}

type decoder struct {
	faults []error
}

func (d *decoder) decode(a api.Attribute, v any, path string) any {
	if v == nil {
		return nil
	}
	switch a.Type {
	case api.JSON:
		return value.JSON(v)
	case api.Object, api.Map:
		if list := value.Elements(v); len(list) == 1 {
			v = list[0]
		}
		if object, ok := v.(value.Object); ok {
			return d.members(a, object, path)
		}
	case api.List, api.Set:
		if list, ok := v.([]any); ok {
			return d.elements(a, list, path)
		}
		if !value.IsBlank(v) {
			return d.elements(a, []any{v}, path)
		}
	default:
		if object, ok := v.(value.Object); ok && a.ReadFrom != "" {
			return d.decode(a, object[a.ReadFrom], path)
		}
		if converted := Scalar(a.Type, v); converted != nil {
			return converted
		}
		if a.CompareAs == "json" {
			return value.JSON(v)
		}
		if seconds, ok := parseSeconds(value.Text(v)); ok && a.CompareAs == "duration" {
			return Scalar(a.Type, strconv.FormatFloat(seconds, 'f', -1, 64))
		}
	}
	if !value.IsBlank(v) {
		message := fmt.Sprintf("%s should be %s, but the API returned %s", path, a.Type, kind(v))
		d.faults = append(d.faults, Mismatch{path, message})
	}
	return nil
}

func (d *decoder) members(a api.Attribute, object value.Object, path string) value.Object {
	decoded := value.Object{}
	if a.Type == api.Map {
		for _, key := range slices.Sorted(maps.Keys(object)) {
			decoded[key] = d.decode(a.Element(), object[key], fmt.Sprintf("%s[%q]", path, key))
		}
		return decoded
	}
	for _, m := range a.Members {
		if m.Carried(api.Read) {
			decoded[m.Name] = d.decode(m, value.At(object, m.Key(api.Read)...), join(path, m.Name))
		}
	}
	return decoded
}

func (d *decoder) elements(a api.Attribute, list []any, path string) []any {
	decoded := []any{}
	for i, element := range list {
		element = d.decode(a.Element(), element, fmt.Sprintf("%s[%d]", path, i))
		if a.Type == api.List || !slices.ContainsFunc(decoded, func(e any) bool { return value.Equal(e, element) }) {
			decoded = append(decoded, element)
		}
	}
	return decoded
}

// Scalar converts v to a scalar type, or returns nil if that would lose something.
func Scalar(t api.Type, v any) any {
	switch v.(type) {
	case string, bool, json.Number:
	default:
		return nil
	}
	text := value.Text(v)
	if t == api.String {
		return text
	}
	if t == api.Boolean {
		if truth, err := strconv.ParseBool(text); err == nil {
			return truth
		}
		return nil
	}
	// ParseFloat bounds the exponent, and json.Valid refuses the likes of 007 and 0x1p4.
	if _, err := strconv.ParseFloat(text, 64); err != nil || !json.Valid([]byte(text)) {
		return nil
	}
	number := value.Float(json.Number(text))
	if number == nil {
		return nil
	}
	if t == api.Number {
		return json.Number(text)
	}
	if whole, accuracy := number.Int64(); number.IsInt() && accuracy == 0 {
		return json.Number(strconv.FormatInt(whole, 10))
	}
	return nil
}

// kind never shows the value, which may be a secret.
func kind(v any) string {
	switch v.(type) {
	case value.Object:
		return "an object"
	case []any:
		return "a list"
	case bool:
		return "a boolean"
	case json.Number:
		return "a number that does not fit"
	}
	return "a string"
}

func join(path, name string) string {
	return strings.TrimPrefix(path+"."+name, ".")
}
