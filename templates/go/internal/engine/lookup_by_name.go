package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"providergen.invalid/terraform/internal/value"
)

// mostNamed is how many of several matches an error names.
const mostNamed = 10

// lookUpKeys are the two ways to address the object of a data source that has a list.
type lookUpKeys struct {
	// id is what the read needs and the list does not.
	id []string
	// name is the name, and then what the list needs and the read does not.
	name []string
	// narrowing may go with the name, to tell namesakes apart.
	narrowing []string
}

func (r Resource) lookUpKeys() (keys lookUpKeys, takesName bool) {
	if r.List == nil || len(r.Wire.MatchBy) == 0 {
		return keys, false
	}
	keys.id, keys.name = r.keysIn(r.List), []string{r.Wire.MatchBy[0]}
	for _, argument := range r.List.Arguments {
		if argument.Attribute != "" && !slices.Contains(r.Identity, argument.Attribute) {
			keys.name = append(keys.name, argument.Attribute)
		}
	}
	for _, path := range r.Wire.MatchBy {
		if !slices.Contains(keys.name, path) && !slices.Contains(r.Identity, path) {
			keys.narrowing = append(keys.narrowing, path)
		}
	}
	return keys, true
}

// CheckLookUp refuses a data source's configuration unless it has either the id or the name.
// It passes while one of those is unknown.
func (r Resource) CheckLookUp(config any) error {
	keys, takesName := r.lookUpKeys()
	if !takesName {
		return nil
	}
	set := map[string]bool{}
	for _, path := range slices.Concat(keys.id, keys.name, keys.narrowing) {
		v := value.At(config, path)
		if v == value.Unknown {
			return nil
		}
		set[path] = v != nil
	}
	isSet, isUnset := func(path string) bool { return set[path] }, func(path string) bool { return !set[path] }
	hasAnyName := slices.ContainsFunc(keys.name, isSet) || slices.ContainsFunc(keys.narrowing, isSet)
	isByID := !slices.ContainsFunc(keys.id, isUnset) && !hasAnyName
	isByName := !slices.ContainsFunc(keys.name, isUnset) && !slices.ContainsFunc(keys.id, isSet)
	if isByID || isByName {
		return nil
	}
	return fmt.Errorf("set either %s, or else %s", strings.Join(keys.id, " and "), strings.Join(keys.name, " and "))
}

// withIdentityByName returns the configuration with the id of the one object that has its name.
func (c caller) withIdentityByName(ctx context.Context, config any) (any, error) {
	if err := c.CheckLookUp(config); err != nil || c.List == nil || c.nameKeys(config) == nil {
		return config, err
	}
	items, err := c.itemsByName(ctx, config)
	if err != nil {
		return nil, c.explainList(err)
	}
	keys := c.nameKeys(config)
	var found []any
	var similar []string
	for _, item := range items {
		identity := c.identityOf(item, config)
		if !c.showsAll(item, keys) {
			// The list may give ids alone, or leave out what a read shows.
			now, err := c.fetch(ctx, fillIdentity(c.Description, config, identity))
			if errors.Is(err, ErrGone) {
				continue
			}
			if err != nil {
				return nil, err
			}
			item = now.wire
		}
		isRepeat := slices.ContainsFunc(found, func(other any) bool { return value.Equal(other, identity) })
		switch {
		case isRepeat || !c.showsAny(item, keys[:1]):
		case c.agrees(item, keys, config, false):
			found = append(found, identity)
		case c.agrees(item, keys, config, true):
			similar = including(similar, value.JSON(c.shownAt(item, keys[0])))
		}
	}
	if len(found) != 1 {
		return nil, c.notOneMatch(config, found, similar)
	}
	return fillIdentity(c.Description, config, found[0]), nil
}

func (c caller) showsAll(item any, keys []string) bool {
	return !slices.ContainsFunc(keys, func(path string) bool { return c.shownAt(item, path) == nil })
}

func (c caller) notOneMatch(config any, found []any, similar []string) error {
	keys, _ := c.lookUpKeys()
	asked := assignments(slices.Concat(keys.name, keys.narrowing, c.Identity), config)
	if len(found) == 0 && len(similar) > 0 {
		return fmt.Errorf("no %s has %s. Did you mean %s?",
			c.Name, asked, c.client.Quote(strings.Join(similar, " or ")))
	}
	if len(found) == 0 {
		return fmt.Errorf("no %s has %s", c.Name, asked)
	}
	var lines []string
	for _, identity := range found[:min(len(found), mostNamed)] {
		lines = append(lines, c.client.Quote(assignments(keys.id, identity)))
	}
	if len(found) > mostNamed {
		lines = append(lines, fmt.Sprintf("and %d more", len(found)-mostNamed))
	}
	return fmt.Errorf("%d objects of the type %s have %s. Look up one of them by its %s:\n\n  %s",
		len(found), c.Name, asked, strings.Join(keys.id, " and "), strings.Join(lines, "\n  "))
}

// assignments shows those of the attributes that are set, as in `name = "a" and org = "b"`.
func assignments(paths []string, values any) string {
	var parts []string
	for _, path := range paths {
		if v := value.At(values, path); v != nil {
			parts = append(parts, path+" = "+value.JSON(v))
		}
	}
	return strings.Join(parts, " and ")
}
