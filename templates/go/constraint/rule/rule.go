// Package rule says which attributes may be set together. It knows neither Terraform nor Pulumi.
package rule

import (
	"maps"
	"slices"
	"strings"
)

// Rule is one constraint. It passes while a value that it depends on is unknown.
type Rule struct {
	// Kind is required_together, conflicts, exactly_one_of, required, allowed or forbidden.
	Kind string
	// Scope is the dotted path of the object, or collection of objects, that the other paths start in.
	Scope      string
	Attributes []string
	// When holds the values, as text, that each of these attributes must have for the rule to hold.
	When map[string][]string
}

// String states the rule.
func (r Rule) String() string {
	names := strings.Join(r.Attributes, " and ")
	text := map[string]string{
		"required_together": names + " must be set together",
		"conflicts":         "at most one of " + names + " can be set",
		"exactly_one_of":    "exactly one of " + names + " must be set",
		"required":          names + " must be set",
		"allowed":           names + " can be set only",
		"forbidden":         names + " cannot be set",
	}[r.Kind]
	word := " when "
	for _, name := range slices.Sorted(maps.Keys(r.When)) {
		text += word + name + ` is "` + strings.Join(r.When[name], `" or "`) + `"`
		word = " and "
	}
	return text
}

// IsBroken checks one object. The function gives the value at a dotted path in it, as text.
func (r Rule) IsBroken(look func(path string) (text string, isNull, isUnknown bool)) bool {
	holds := true
	for name, values := range r.When {
		text, isNull, isUnknown := look(name)
		if isUnknown {
			return false
		}
		holds = holds && !isNull && slices.Contains(values, text)
	}
	var set, unset int
	for _, name := range r.Attributes {
		if _, isNull, isUnknown := look(name); isNull {
			unset++
		} else if !isUnknown {
			set++
		}
	}
	if r.Kind == "allowed" {
		return !holds && set > 0
	}
	return holds && map[string]bool{
		"required_together": set > 0 && unset > 0,
		"conflicts":         set > 1,
		"exactly_one_of":    set > 1 || unset == len(r.Attributes),
		"required":          unset > 0,
		"forbidden":         set > 0,
	}[r.Kind]
}
