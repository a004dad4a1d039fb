package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"providergen.invalid/terraform/internal/api"
	"providergen.invalid/terraform/internal/value"
	"providergen.invalid/terraform/internal/wire"
)

var errNoList = errors.New("no list can tell")

// listing is the operation that lists the resource, or nil.
func (r Resource) listing() *api.Operation {
	if r.Read != nil && r.Read.ReturnsList {
		return r.Read
	}
	return r.List
}

func (c caller) items(ctx context.Context, list *api.Operation, values any) ([]any, error) {
	r, err := c.request(ctx, api.Read, list, values, nil)
	if err != nil {
		return nil, err
	}
	return c.client.List(ctx, list, r)
}

// keysIn lists the parts of the identity that tell the items of a list apart.
func (r Resource) keysIn(list *api.Operation) []string {
	return slices.DeleteFunc(slices.Clone(r.Identity), func(path string) bool {
		return slices.ContainsFunc(list.Arguments, func(a api.Argument) bool { return a.Attribute == path })
	})
}

// asObject makes an object of an item that is a bare name or id.
func (c caller) asObject(item any, keys []string) any {
	if value.Members(item) != nil || len(keys) == 0 {
		return item
	}
	return value.With(nil, c.Attribute(keys[len(keys)-1]).Key(api.Read), item)
}

// shownAt is what an item has for the attribute at a path, also if the spec does not say that reads show it.
func (c caller) shownAt(item any, path string) any {
	a := c.Root()
	for _, name := range value.Steps(path) {
		a, _ = a.Member(name)
		item = value.At(item, a.Key(api.Read)...)
	}
	shown, _ := wire.Decode(a, item)
	return shown
}

// agrees reports whether an item has the values' own at each of the keys that a read shows.
func (c caller) agrees(item any, keys []string, values any, anySpelling bool) bool {
	return !slices.ContainsFunc(keys, func(path string) bool {
		a, ours, theirs := c.Attribute(path), value.AtPath(values, path), c.shownAt(item, path)
		if theirs == nil || !a.Carried(api.Read) && path != keys[len(keys)-1] {
			return a.Carried(api.Read) && !value.IsZero(ours)
		}
		isRespelt := anySpelling && wire.Slug(value.Text(ours)) == wire.Slug(value.Text(theirs))
		return !isRespelt && !value.Equal(ours, wire.Refresh(a, ours, theirs))
	})
}

func (c caller) showsAny(item any, keys []string) bool {
	return slices.ContainsFunc(keys, func(path string) bool { return c.shownAt(item, path) != nil })
}

// matching returns the items of a list that have the values' identity.
func (c caller) matching(list *api.Operation, items []any, values any) (found []any, err error) {
	keys, values := c.keysIn(list), c.asServerSpells(values)
	var respelt []any
	for _, item := range items {
		shownKeys := keys
		if value.Members(item) == nil && len(keys) > 0 {
			shownKeys = keys[len(keys)-1:]
		}
		switch item = c.asObject(item, keys); {
		case len(keys) > 0 && !c.showsAny(item, keys):
			return nil, fmt.Errorf("an item has no %s to tell it by. Its keys are: %s. "+
				"read_path in providergen's config says where an attribute is read from",
				strings.Join(keys, " or "), c.client.Quote(strings.Join(value.Keys(item), ", ")))
		case c.agrees(item, shownKeys, values, false):
			found = append(found, item)
		case c.anySpelling && c.agrees(item, shownKeys, values, true):
			respelt = append(respelt, item)
		}
	}
	if found == nil {
		return respelt, nil
	}
	return found, nil
}

// listed counts the items of the list that are this resource, and all its items.
func (c caller) listed(ctx context.Context, values any) (found, all int, err error) {
	if c.List == nil {
		return 0, 0, errNoList
	}
	items, err := c.items(ctx, c.List, values)
	if err != nil {
		return 0, 0, err
	}
	// To overlook it would drop it from state, unless the server is known to keep our spelling.
	known := c.result.Memory
	c.anySpelling = c.anySpelling || !known.HasMasks || slices.ContainsFunc(c.Identity, func(path string) bool {
		return known.Rewrites.Covers(wire.Difference{Path: value.Steps(path)})
	})
	matches, err := c.matching(c.List, items, values)
	if err != nil || len(c.keysIn(c.List)) == 0 {
		return 0, len(items), errUnkeyedList
	}
	return len(matches), len(items), nil
}

var errUnkeyedList = errors.New("the list does not show what identifies its items")

// nameKeys are the attributes by which the resource is known before its id is, if the values have them.
func (c caller) nameKeys(values any) []string {
	keys := slices.DeleteFunc(slices.Clone(c.Wire.MatchBy), func(path string) bool {
		return !value.IsSet(value.AtPath(values, path))
	})
	if len(keys) == 0 || keys[0] != c.Wire.MatchBy[0] {
		return nil
	}
	return keys
}

// itemsByName returns the whole list or, if the API can filter it, the part that may have the values' name.
func (c caller) itemsByName(ctx context.Context, values any) ([]any, error) {
	if c.listing() == nil {
		return nil, errNoList
	}
	filtered := *c.listing()
	filtered.Arguments = slices.Concat(filtered.Arguments, filtered.Filters)
	items, err := c.items(ctx, &filtered, values)
	keys := c.keysIn(c.listing())
	for i := range items {
		if items[i] = c.asObject(items[i], keys); !c.showsAny(items[i], keys) {
			return nil, errUnkeyedList
		}
	}
	return slices.DeleteFunc(items, func(item any) bool {
		decoded, _ := wire.Decode(c.Root(), item)
		return c.isDeleted(decoded)
	}), err
}

// identityOf is that of a listed item. The values give the parts that address the list.
func (c caller) identityOf(item, values any) any {
	var identity any = value.Object{}
	for _, path := range c.Identity {
		v := value.AtPath(values, path)
		if shown := c.shownAt(item, path); shown != nil && slices.Contains(c.keysIn(c.listing()), path) {
			v = shown
		}
		if value.IsSet(v) {
			identity = value.With(identity, value.Steps(path), v)
		}
	}
	return identity
}

// namesakes returns the identity of each listed object that has the values' name.
func (c caller) namesakes(ctx context.Context, values any) (found []any, err error) {
	keys := c.nameKeys(values)
	if keys == nil {
		return nil, errNoList
	}
	items, err := c.itemsByName(ctx, values)
	for _, item := range items {
		if !c.showsAny(item, keys) {
			return nil, errUnkeyedList
		}
		if c.agrees(item, keys, values, true) {
			found = append(found, c.identityOf(item, values))
		}
	}
	return found, err
}
