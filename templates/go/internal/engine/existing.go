package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"providergen.invalid/terraform/internal/client"
	"providergen.invalid/terraform/internal/value"
)

// namesakes returns the listed objects that have the values by which the resource is known before its id is.
func (c caller) namesakes(ctx context.Context, values any) (found []any, err error) {
	list := c.List
	if c.Read != nil && c.Read.ReturnsList {
		list = c.Read
	}
	keys := slices.DeleteFunc(slices.Clone(c.Wire.MatchBy), func(path string) bool { return !value.IsSet(value.At(values, value.Steps(path)...)) })
	if list == nil || len(keys) == 0 || keys[0] != c.Wire.MatchBy[0] {
		return nil, errNoList
	}
	filtered := *list
	filtered.Arguments = slices.Concat(list.Arguments, list.Filters)
	items, err := c.items(ctx, &filtered, values)
	if err != nil {
		return nil, err
	}
	items, err = c.matching(slices.DeleteFunc(items, func(item any) bool { return value.Members(item) == nil }), keys, values)
	for _, item := range items {
		if decoded, _ := c.decode(ctx, c.Root(), item); !c.isIn(c.States.Gone, remoteObject{decoded: decoded}) {
			found = append(found, withID(c.Description, nil, withIdentity(c.Description, values, decoded)))
		}
	}
	return found, err
}

// mustBeAbsent stops a create that would take over an object, which a later destroy would delete.
// It reports whether the object is known not to exist.
func (c caller) mustBeAbsent(ctx context.Context, values any) (bool, error) {
	if !c.Wire.CreateOverwrites || c.Wire.AdoptExisting || c.Read == nil {
		return false, nil
	}
	if len(missingIdentity(c.Description, values)) > 0 {
		found, err := c.namesakes(ctx, values)
		if len(found) > 0 {
			return false, c.errExists(found[0], "Nothing was sent")
		}
		return err == nil && c.Wire.CreatedStatus == 0, nil
	}
	// The object that this one replaces may take a moment to go.
	for attempt := 0; ; attempt++ {
		now, err := c.fetch(ctx, values)
		switch {
		case errors.Is(err, ErrGone):
			return true, nil
		case client.IsGone(err) || errors.Is(err, errBlank):
			return false, nil
		case now.decoded == nil:
			return false, fmt.Errorf("%w\n\nThe create would overwrite an object of this name, and that read does not tell whether there is one. "+
				"`adopt_existing: true` in providergen's config skips the check", err)
		case !c.mayLag(attempt, false):
			return false, c.errExists(values, "Nothing was sent")
		}
		if err := c.client.Sleep(ctx, attempt, nil); err != nil {
			return false, c.errExists(values, "Nothing was sent")
		}
	}
}

func (c caller) errExists(identity any, outcome string) error {
	id := "ID"
	if len(missingIdentity(c.Description, identity)) == 0 {
		id = "'" + strings.ReplaceAll(importID(c.Description, identity), "'", `'\''`) + "'"
	}
	return fmt.Errorf("this %s exists already. %s, and nothing is saved in state. To manage it, import it:\n\n  %s\n\n"+
		"`adopt_existing: true` in providergen's config lets a create take over what exists", c.Name, outcome, c.importCommand(c.Name, id))
}
