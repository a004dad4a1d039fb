// Package union says whether an object fits one of its variants. It knows neither Terraform nor Pulumi.
package union

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// Variant is one form that the object may take.
type Variant struct {
	Name string
	// Members may be set. So may any attribute that no variant lists.
	Members []string
	// Required must be set.
	Required []string
	// Values holds what each of these string members may be.
	Values map[string][]string
}

// Union accepts an object that fits at least one of its variants. An unknown value fits them all.
type Union []Variant

// String names the variants.
func (u Union) String() string {
	names := make([]string, len(u))
	for i, v := range u {
		names[i] = v.Name
	}
	return "must fit one of the variants " + alternatives(names)
}

// Lookup gives the value of an object's member, as text.
type Lookup = func(name string) (text string, isNull, isUnknown bool)

// Misfit says which variant comes nearest and why it does not fit, or is empty if one fits.
func (u Union) Misfit(config Lookup) string {
	if len(u) == 0 {
		return ""
	}
	var set []string
	for _, v := range u {
		for _, name := range v.Members {
			if _, isNull, isUnknown := config(name); !isNull && !isUnknown && !slices.Contains(set, name) {
				set = append(set, name)
			}
		}
	}
	slices.Sort(set)

	var nearest Variant
	var fewest []string
	var fewestValues int
	for _, v := range u {
		values := v.wrongValues(config)
		faults := slices.Concat(values, v.wrongMembers(config, set))
		if len(faults) == 0 {
			return ""
		}
		// A value such as type = "BGP" says more about what was meant than the members do.
		if fewest == nil || len(values) < fewestValues || len(values) == fewestValues && len(faults) < len(fewest) {
			nearest, fewest, fewestValues = v, faults, len(values)
		}
	}
	return fmt.Sprintf("%s. The nearest is %q, where %s.", u, nearest.Name, strings.Join(fewest, ", and "))
}

// wrongValues never quotes what is configured, which may be sensitive.
func (v Variant) wrongValues(config Lookup) []string {
	var faults []string
	for _, name := range slices.Sorted(maps.Keys(v.Values)) {
		if text, isNull, isUnknown := config(name); !isNull && !isUnknown && !slices.Contains(v.Values[name], text) {
			faults = append(faults, name+" must be "+alternatives(v.Values[name]))
		}
	}
	return faults
}

func (v Variant) wrongMembers(config Lookup, set []string) []string {
	var faults []string
	for _, name := range v.Required {
		if _, isNull, _ := config(name); isNull {
			faults = append(faults, name+" is required")
		}
	}
	for _, name := range set {
		if !slices.Contains(v.Members, name) {
			faults = append(faults, name+" cannot be set")
		}
	}
	return faults
}

func alternatives(values []string) string {
	quoted := make([]string, len(values))
	for i, value := range values {
		quoted[i] = strconv.Quote(value)
	}
	return strings.Join(quoted, " or ")
}
