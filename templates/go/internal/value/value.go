// Package value holds a resource's values and JSON in one plain form: nil, Unknown, string, bool,
// json.Number, []any and Object.
package value

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"math/big"
	"slices"
	"strings"
)

// Object is an object or a map.
type Object = map[string]any

type unknown struct{}

// Unknown stands for a value that is known only after apply.
var Unknown any = unknown{}

// Precision is that at which Terraform parses numbers.
const Precision = 512

// Parse reads JSON, and keeps every digit of its numbers.
func Parse(text []byte) (any, error) {
	decoder := json.NewDecoder(bytes.NewReader(bytes.TrimPrefix(text, []byte("\ufeff"))))
	decoder.UseNumber()
	var parsed any
	if err := decoder.Decode(&parsed); err != nil {
		return nil, err
	}
	if _, err := decoder.Token(); err != io.EOF {
		return nil, errors.New("more follows the first value")
	}
	return parsed, nil
}

// JSON is written as Terraform's jsonencode writes it.
func JSON(v any) string {
	text, _ := json.Marshal(v)
	return string(text)
}

// Text is a string as it is, nil as "", and anything else as JSON.
func Text(v any) string {
	if text, ok := v.(string); ok || v == nil {
		return text
	}
	return JSON(v)
}

// Float is nil unless the text is a finite number.
func Float(number json.Number) *big.Float {
	parsed, _, err := big.ParseFloat(string(number), 10, Precision, big.ToNearestEven)
	if err != nil || parsed.IsInf() {
		return nil
	}
	return parsed
}

// Members is nil unless v is an object or a map.
func Members(v any) Object {
	object, _ := v.(Object)
	return object
}

// Elements is nil unless v is a list or a set.
func Elements(v any) []any {
	list, _ := v.([]any)
	return list
}

// Steps splits a dotted path.
func Steps(path string) []string {
	return strings.Split(path, ".")
}

// At returns what lies under the keys, or nil.
func At(v any, keys ...string) any {
	for _, key := range keys {
		v = Members(v)[key]
	}
	return v
}

// With returns a copy of holder that has v under the keys.
func With(holder any, keys []string, v any) Object {
	changed := Object{}
	maps.Copy(changed, Members(holder))
	if len(keys) > 1 {
		v = With(changed[keys[0]], keys[1:], v)
	}
	changed[keys[0]] = v
	return changed
}

// AtPath is At for a dotted path.
func AtPath(v any, path string) any {
	return At(v, Steps(path)...)
}

// WithPathsOf returns holder with what source has at each of the dotted paths.
func WithPathsOf(source, holder any, paths ...string) any {
	for _, path := range paths {
		holder = With(holder, Steps(path), AtPath(source, path))
	}
	return holder
}

// IsSet reports whether v is neither null nor unknown.
func IsSet(v any) bool {
	return v != nil && v != Unknown
}

// IsKnown reports whether v holds no unknown at any depth.
func IsKnown(v any) bool {
	inner := slices.AppendSeq(slices.Clone(Elements(v)), maps.Values(Members(v)))
	return v != Unknown && !slices.ContainsFunc(inner, func(e any) bool { return !IsKnown(e) })
}

// IsBlank reports whether v is null, "", [] or {}.
func IsBlank(v any) bool {
	switch v := v.(type) {
	case []any:
		return len(v) == 0
	case Object:
		return len(v) == 0
	}
	return v == nil || v == ""
}

// IsZero reports whether v is what servers swap for null: blank, 0, false, or an object of these.
func IsZero(v any) bool {
	switch v := v.(type) {
	case json.Number:
		return Equal(v, json.Number("0"))
	case Object:
		return !slices.ContainsFunc(slices.Collect(maps.Values(v)), func(m any) bool { return !IsZero(m) })
	}
	return v == false || IsBlank(v)
}

// Equal compares numbers by their value.
func Equal(a, b any) bool {
	switch a := a.(type) {
	case json.Number:
		b, ok := b.(json.Number)
		return ok && (a == b || Float(a) != nil && Float(b) != nil && Float(a).Cmp(Float(b)) == 0)
	case []any:
		b, ok := b.([]any)
		return ok && slices.EqualFunc(a, b, Equal)
	case Object:
		b, ok := b.(Object)
		return ok && maps.EqualFunc(a, b, Equal)
	}
	return a == b
}

// Fold makes one of the spellings of a name: metroCode, metro_code and Metro-Code.
func Fold(name string) string {
	return strings.ToLower(strings.NewReplacer("_", "", "-", "", " ", "").Replace(name))
}

// Without returns a copy of holder that has nothing under the keys, nor an object which that empties.
func Without(holder any, keys []string) Object {
	changed := Object{}
	maps.Copy(changed, Members(holder))
	if inner := Members(changed[keys[0]]); len(keys) > 1 && len(inner) > 0 {
		if changed[keys[0]] = Without(inner, keys[1:]); !IsBlank(changed[keys[0]]) {
			return changed
		}
	} else if len(keys) > 1 {
		return changed
	}
	delete(changed, keys[0])
	return changed
}

// Keys are those of an object, in order.
func Keys(v any) []string {
	return slices.Sorted(maps.Keys(Members(v)))
}

// Named returns the value of the first of these names that an object has, in any spelling.
func Named(v any, names ...string) any {
	for _, name := range names {
		if found := At(v, name); found != nil {
			return found
		}
		for _, key := range Keys(v) {
			if Fold(key) == Fold(name) && At(v, key) != nil {
				return At(v, key)
			}
		}
	}
	return nil
}

// Follow is At for a dotted path, with each step in any spelling.
func Follow(v any, path string) any {
	if found := Named(v, path); found != nil {
		return found
	}
	for _, step := range Steps(path) {
		v = Named(v, step)
	}
	return v
}

// Find is Follow for the first of these paths that leads anywhere, from v or else from an object in it.
func Find(v any, paths ...string) any {
	for _, path := range paths {
		if found := Follow(v, path); found != nil {
			return found
		}
	}
	for _, key := range Keys(v) {
		if found := Find(At(v, key), paths...); found != nil {
			return found
		}
	}
	return nil
}

// IsAmong reports whether a scalar is one of the words, in any spelling.
func IsAmong(v any, words []string) bool {
	return v != nil && slices.ContainsFunc(words, func(word string) bool { return Fold(word) == Fold(Text(v)) })
}
