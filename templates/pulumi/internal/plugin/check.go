package plugin

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/pulumi/pulumi/sdk/v3/go/property"
	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"providergen.invalid/terraform/internal/api"
	"providergen.invalid/terraform/internal/value"
	"providergen.invalid/terraform/internal/wire"
	"providergen.invalid/terraform/variant/union"
)

// checks are those of one value. Minimum and Maximum bound a number, or else a length.
type checks struct {
	Enum             []json.RawMessage
	Minimum, Maximum json.Number
	Pattern          string
}

// checker turns inputs into the engine's configuration, and notes what is wrong with them. It never
// quotes a value, which may be a secret.
type checker struct {
	// keepsDefaults is for functions, to which the engine applies none.
	keepsDefaults bool
	failures      []*rpc.CheckFailure
}

// config converts a resource's inputs.
func (p prop) config(inputs any) (any, []*rpc.CheckFailure) {
	var c checker
	return c.convert(p, revealed(inputs), property.Path{}), c.failures
}

func (c *checker) fail(at property.Path, format string, values ...any) {
	c.failures = append(c.failures, &rpc.CheckFailure{Property: pathText(at), Reason: fmt.Sprintf(format, values...)})
}

func pathText(at property.Path) string {
	text, _ := at.MarshalText()
	return string(text)
}

func (c *checker) convert(p prop, v any, at property.Path) any {
	if !value.IsSet(v) {
		return v
	}
	var converted any
	_, isAsset := v.(asset)
	switch isObject := value.Members(v) != nil; {
	case isAsset || p.of.Type == api.JSON && hasAsset(v):
		c.fail(at, "must be %s, and cannot be an asset or an archive", p.of.Type)
		return nil
	case p.of.Type == api.JSON:
		return c.freeForm(v, at)
	case p.of.Type == api.Object && isObject:
		return c.object(p, v, at)
	case p.of.Type == api.Map && isObject:
		elements := value.Object{}
		for _, key := range value.Keys(v) {
			if element := c.convert(p.element(), value.At(v, key), at.AppendKey(key)); element != nil {
				elements[key] = element
			}
		}
		converted = elements
	case (p.of.Type == api.List || p.of.Type == api.Set) && value.Elements(v) != nil:
		elements := []any{}
		for i, element := range value.Elements(v) {
			element = c.convert(p.element(), element, at.AppendIndex(i))
			isSame := func(e any) bool { return value.Equal(e, element) }
			if p.of.Type == api.List || !value.IsKnown(element) || !slices.ContainsFunc(elements, isSame) {
				elements = append(elements, element)
			}
		}
		converted = elements
	case p.of.Type == api.Integer && isInexact(v):
		c.fail(at, "is too large for Pulumi to carry exactly as a number. Give it as a string")
		return nil
	case p.of.Type < api.Object:
		// Another resource's id is a string, whatever the API takes.
		converted = wire.Scalar(p.of.Type, v)
	}
	if converted == nil {
		c.fail(at, "must be %s", p.of.Type)
	} else {
		c.check(p.Checks, converted, at)
	}
	return converted
}

// freeForm gives the JSON text in which the engine holds such a value.
func (c *checker) freeForm(v any, at property.Path) any {
	if !value.IsKnown(v) {
		return value.Unknown
	}
	if hasInexact(v) {
		c.fail(at, "has a number that is too large for Pulumi to carry exactly")
	}
	return value.JSON(v)
}

func (c *checker) object(p prop, v any, at property.Path) any {
	for _, key := range value.Keys(v) {
		m, ok := p.member(key)
		switch {
		case value.At(v, key) == nil || strings.HasPrefix(key, "__"):
		case !ok:
			c.fail(at.AppendKey(key), "is not a property%s", p.suggestion(key))
		case m.of.Flag == api.Computed:
			c.fail(at.AppendKey(key), "is set by the API, and cannot be an input")
		}
	}
	config, chosen := value.Object{}, v
	for _, m := range p.Members {
		if config[m.Attribute] = nil; m.Name == "" || m.of.Flag == api.Computed {
			continue
		}
		if value.At(v, m.Name) == nil && m.of.Flag == api.Required {
			c.fail(at.AppendKey(m.Name), "is required")
		}
		member := c.convert(m, value.At(v, m.Name), at.AppendKey(m.Name))
		// The SDKs fill in defaults, so one is no sign that the program chose it.
		if m.isDefault(member) && !c.keepsDefaults {
			member, chosen = nil, value.With(chosen, []string{m.Name}, nil)
		}
		config[m.Attribute] = member
	}
	if why := p.Variants.Misfit(lookIn(chosen)); why != "" && p.Variants.Misfit(lookIn(v)) != "" {
		c.fail(at, "%s", why)
	}
	for _, rule := range p.Constraints {
		if rule.IsBroken(lookIn(chosen)) && rule.IsBroken(lookIn(v)) {
			c.fail(at.AppendKey(value.Steps(rule.Attributes[0])[0]), "%s", rule)
		}
	}
	return config
}

func (p prop) suggestion(key string) string {
	for _, m := range p.Members {
		if m.Name != "" && (value.Fold(m.Name) == value.Fold(key) || m.Attribute == key) {
			return fmt.Sprintf(". Did you mean %q?", m.Name)
		}
	}
	return ""
}

func lookIn(object any) union.Lookup {
	return func(path string) (string, bool, bool) {
		v := object
		for _, key := range value.Steps(path) {
			if v != value.Unknown {
				v = value.At(v, key)
			}
		}
		return value.Text(v), v == nil, v == value.Unknown
	}
}

func (c *checker) check(rules checks, v any, at property.Path) {
	allowed := each(rules.Enum, func(text json.RawMessage) any {
		parsed, _ := value.Parse(text)
		return parsed
	})
	if len(allowed) > 0 && !slices.ContainsFunc(allowed, func(a any) bool { return value.Equal(a, v) }) {
		c.fail(at, "must be one of %s", strings.Join(each(allowed, value.JSON), ", "))
	}
	size, verb, unit := json.Number(fmt.Sprint(len(inside(v)))), "have", " elements"
	switch v := v.(type) {
	case bool:
		return
	case json.Number:
		size, verb, unit = v, "be", ""
	case string:
		size, unit = json.Number(fmt.Sprint(utf8.RuneCountInString(v))), " characters"
		if rules.Pattern != "" && !regexp.MustCompile(rules.Pattern).MatchString(v) {
			c.fail(at, "must match the pattern %s", rules.Pattern)
		}
	}
	if compare(size, cmp.Or(rules.Minimum, size)) < 0 {
		c.fail(at, "must %s at least %s%s", verb, rules.Minimum, unit)
	}
	if compare(size, cmp.Or(rules.Maximum, size)) > 0 {
		c.fail(at, "must %s at most %s%s", verb, rules.Maximum, unit)
	}
}

func compare(a, b json.Number) int {
	return value.Float(a).Cmp(value.Float(b))
}
