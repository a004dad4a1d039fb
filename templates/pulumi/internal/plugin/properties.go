package plugin

import (
	"encoding/json"
	"fmt"
	"slices"

	"providergen.invalid/terraform/constraint/rule"
	"providergen.invalid/terraform/internal/api"
	"providergen.invalid/terraform/variant/union"
)

// metadata is metadata.json: what ties Pulumi's schema to the descriptions, and what has no place in it.
type metadata struct {
	Config []setting
	// Resources and Functions hold a prop for each token. A program uses few of them.
	Resources, Functions map[string]json.RawMessage
}

// prop is a resource, a function or one of their properties. Its rules use Pulumi's names.
type prop struct {
	// Name is empty for an attribute that Pulumi does not show. Attribute is its name in the descriptions.
	Name, Attribute       string
	Checks, ElementChecks checks
	Variants              union.Union
	Constraints           []rule.Rule
	Members               []prop

	of api.Attribute
}

// bind gives the property and its members their descriptions.
func (p *prop) bind(a api.Attribute) error {
	p.of = a
	isSame := func(ours prop, theirs api.Attribute) bool { return ours.Attribute == theirs.Name }
	if !slices.EqualFunc(p.Members, a.Members, isSame) {
		return errStale(p.Attribute)
	}
	for i, m := range a.Members {
		if err := p.Members[i].bind(m); err != nil {
			return err
		}
	}
	return nil
}

func errStale(name string) error {
	return fmt.Errorf("this plugin was built from a pulumi folder and a terraform folder "+
		"that disagree on %s. Generate both, and build it again", name)
}

// element describes one element of a collection.
func (p prop) element() prop {
	p.of, p.Checks = p.of.Element(), checks{}
	if len(p.of.Elements) == 0 {
		p.Checks = p.ElementChecks
	}
	return p
}

func (p prop) member(name string) (prop, bool) {
	i := slices.IndexFunc(p.Members, func(m prop) bool { return m.Name == name })
	if i < 0 || name == "" {
		return prop{}, false
	}
	return p.Members[i], true
}

// below describes what an object or a map has under a key. It is zero inside a free-form value.
func (p prop) below(key string) prop {
	if p.of.Type == api.Map {
		return p.element()
	}
	m, _ := p.member(key)
	return m
}

// names translates a path of attributes.
func (p prop) names(path []string) (names []string) {
	for _, attribute := range path {
		if i := slices.IndexFunc(p.Members, func(m prop) bool { return m.Attribute == attribute }); i >= 0 {
			p = p.Members[i]
			names = append(names, p.Name)
		}
	}
	return names
}
