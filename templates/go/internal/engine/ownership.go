package engine

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"providergen.invalid/terraform/internal/api"
	"providergen.invalid/terraform/internal/client"
	"providergen.invalid/terraform/internal/value"
	"providergen.invalid/terraform/internal/wire"
)

// beforeCreate is what the API had before a create. It is the evidence that the object is new, and so ours.
type beforeCreate struct {
	// absent is the identity that a read did not find, if the plan gives one.
	absent any
	// items are those of the list, if isListed.
	items    []any
	isListed bool
	// singleton is the read of one that is there already.
	singleton remoteObject
}

// lookBefore stops a create that could change or return an object which exists.
func (c caller) lookBefore(ctx context.Context, planned any) (before beforeCreate, err error) {
	isNamed := len(missingIdentity(c.Description, planned)) == 0
	switch {
	case c.Wire.AdoptExisting && !c.Wire.ListsFirst:
		return before, nil
	case c.Wire.SharedList != "":
		now, err := c.get(ctx, c.withIdentityOf(planned, nil))
		if err != nil {
			return before, fmt.Errorf("%w\n\nNothing was sent, since that call was to show what is there already", err)
		}
		return beforeCreate{absent: planned}, c.mustTakeNoElement(wire.Change{Planned: planned}, now.decoded)
	case c.Wire.Singleton:
		return c.readSingleton(ctx, planned)
	case isNamed && !c.Wire.AdoptExisting && len(c.Identity) > 0:
		if err = c.mustBeAbsent(ctx, planned); err == nil {
			before.absent = planned
			err = c.mustHaveNoLookalike(ctx, planned)
		}
	case c.Wire.CloudControl:
		// It refuses a create whose object exists.
		return before, nil
	default:
		if before.items, err = c.itemsByName(ctx, planned); err == nil {
			before.isListed = true
			return before, c.mustHaveNoNamesake(ctx, before.items, planned)
		}
		// Some APIs answer 404 for an empty list.
		if isOwn404(err) && c.isAnswering(ctx, planned) {
			return beforeCreate{isListed: true}, nil
		}
	}
	switch {
	case err == nil || errors.As(err, new(existsError)):
		return before, err
	case c.isOutage(ctx, err):
		return before, fmt.Errorf("%w\n\nNothing was sent, "+
			"since that call was to show whether this %s exists already", err, c.Name)
	case c.Wire.CreateOverwrites && !c.Wire.AdoptExisting:
		return before, fmt.Errorf("the create would overwrite any %s of the same name, and nothing shows whether "+
			"there is one: %w\n\nNothing was sent. In providergen's config, `read` or `list` names a call that does",
			c.Name, err)
	}
	// Only the answer to the create can tell now.
	return beforeCreate{}, nil
}

// isOutage tells a call that may work later, or with the right credentials, from one that this API lacks.
func (c caller) isOutage(ctx context.Context, err error) bool {
	var failed *client.Error
	if !errors.As(err, &failed) {
		return ctx.Err() != nil
	}
	isUnanswered, isProxys := failed.Status == 0, failed.IsPage && client.IsGone(err)
	return isUnanswered || isProxys || failed.MayPass() || failed.Status == http.StatusUnauthorized
}

// mustBeAbsent returns nil if no object has this identity.
func (c caller) mustBeAbsent(ctx context.Context, identity any) error {
	c.anySpelling = true
	if c.Read == nil {
		found, _, err := c.listed(ctx, identity)
		if found > 0 {
			return c.exists(identity, "Nothing was sent")
		}
		return err
	}
	now, err := c.get(ctx, identity)
	if seemsMissing(err) && !isOwn404(err) && !errors.Is(err, errBlank) {
		found, _, listErr := c.listed(ctx, identity)
		switch {
		case found > 0:
			return c.exists(identity, "Nothing was sent")
		case listErr == nil, client.IsGone(err) && c.isAnswering(ctx, identity):
			return nil
		}
		return err
	}
	switch {
	case isAbsent(err):
		return nil
	case now.decoded == nil:
		return err
	case c.isHollow(now.decoded) && c.isUnlisted(ctx, identity):
		return nil
	}
	return c.exists(identity, "Nothing was sent")
}

// mustHaveNoLookalike is for an API that reduces a new name to a slug, and reads only by that.
func (c caller) mustHaveNoLookalike(ctx context.Context, identity any) error {
	keys := value.Steps(c.Identity[len(c.Identity)-1])
	name, _ := value.At(identity, keys...).(string)
	isPlain := name == strings.ToLower(name) && !strings.Contains(name, " ")
	if isPlain || c.Wire.NeverOverwrites || c.Read == nil || c.Read.ReturnsList {
		return nil
	}
	slug := value.With(identity, keys, wire.Slug(name))
	if now, _ := c.get(ctx, slug); now.decoded == nil || c.isHollow(now.decoded) && c.isUnlisted(ctx, slug) {
		return nil
	}
	return existsError{fmt.Errorf("%w\n\nIts name is so like this one that the API may take the two for one. If it "+
		"does not, `create_overwrites: false` in providergen's config says so", c.exists(slug, "Nothing was sent"))}
}

// mustHaveNoNamesake is needed because only a create shows what the API does with a name that is taken.
func (c caller) mustHaveNoNamesake(ctx context.Context, items []any, planned any) error {
	keys := c.nameKeys(planned)
	if keys == nil || c.Wire.NeverOverwrites || c.Wire.AdoptExisting {
		return nil
	}
	for _, item := range items {
		isBare := !c.showsAny(item, keys)
		if isBare && !c.Wire.CreateOverwrites || !isBare && !c.agrees(item, keys, planned, true) {
			continue
		}
		if c.Wire.HasNoName && !isBare && !c.hasRequiredValues(item, planned) {
			continue
		}
		identity := c.identityOf(item, planned)
		// The list may lack the name, or still have the object that this one replaces.
		if c.Read != nil && !c.Read.ReturnsList && len(missingIdentity(c.Description, identity)) == 0 {
			now, err := c.get(ctx, identity)
			if errors.Is(err, ErrGone) || isOwn404(err) ||
				isBare && err == nil && !c.agrees(now.wire, keys, planned, true) {
				continue
			}
		} else if isBare {
			continue
		}
		return fmt.Errorf("%w\n\nOr give this one another %s. If the API allows several with the same, "+
			"`create_overwrites: false` in providergen's config says so, and `match_by` names what must differ",
			c.exists(identity, "Nothing was sent"), strings.Join(keys, " or "))
	}
	return nil
}

// hasRequiredValues reports whether a listed item agrees with the plan on every required input that it shows.
func (c caller) hasRequiredValues(item, planned any) bool {
	return !slices.ContainsFunc(c.Attributes, func(a api.Attribute) bool {
		shown := c.shownAt(item, a.Name)
		only := value.Object{a.Name: value.At(planned, a.Name)}
		return a.Flag == api.Required && shown != nil && !c.shows(only, value.Object{a.Name: shown})
	})
}

// readSingleton notes the defaults of an object that is always there. One that a destroy would delete
// is somebody's if it can also be absent, or if it has been given the planned values.
func (c caller) readSingleton(ctx context.Context, planned any) (before beforeCreate, err error) {
	if c.Read == nil {
		return before, nil
	}
	c.needsETag = true
	now, err := c.get(ctx, planned)
	if now.decoded == nil && c.isOutage(ctx, err) {
		return before, err
	}
	before.singleton = now
	if now.decoded == nil || c.isHollow(now.decoded) || c.Delete == nil || c.Wire.AdoptExisting {
		return before, nil
	}
	isDefault := !slices.ContainsFunc(c.inputs(c.Root(), nil, planned), func(in input) bool {
		return !c.isDefault(in, value.At(planned, in.path...))
	})
	isPostedOnce := c.Create.Method == http.MethodPost && c.Update != nil && c.Update.Method != http.MethodPost
	if isPostedOnce || !isDefault && c.shows(planned, now.decoded) {
		return before, c.exists(planned, "Nothing was sent")
	}
	return before, nil
}

// existed reports whether the list had this identity before the create.
func (c caller) existed(before beforeCreate, identity any) bool {
	if !before.isListed {
		return false
	}
	c.anySpelling = false
	found, _ := c.matching(c.listing(), before.items, identity)
	return len(found) > 0
}

// isNew reports whether there is evidence that the create made the object. The response is nil if none came.
func (c caller) isNew(before beforeCreate, identity any, resp *client.Response) bool {
	switch {
	case c.Wire.AdoptExisting || c.Wire.Singleton || len(c.Identity) == 0:
		return true
	case before.absent != nil && c.isSameObject(before.absent, identity):
		return true
	case resp == nil:
		return before.isListed
	case resp.Status == http.StatusCreated || resp.Status == http.StatusAccepted:
		return true
	case c.Wire.CreatedStatus != 0:
		return resp.Status == c.Wire.CreatedStatus && !resp.IsRedirected
	}
	// With no list, a 200 counts only where the spec has no other answer for a new object.
	return before.isListed ||
		!resp.IsRedirected && !c.Wire.Promises201 && !c.Wire.CreateOverwrites && before.absent == nil
}

func (c caller) isSameObject(a, b any) bool {
	return !slices.ContainsFunc(c.Identity, func(path string) bool {
		keys := value.Steps(path)
		return !wire.IsRespelt(value.Text(value.At(a, keys...)), value.Text(value.At(b, keys...)))
	})
}

// existsError says that the object is not this state's to change.
type existsError struct{ error }

func (c caller) exists(identity any, outcome string) error {
	return existsError{fmt.Errorf("this %s exists already. %s, and it is not saved in state. "+
		"To manage it here, import it:\n\n  %s",
		c.Name, outcome, c.commandToImport(identity))}
}

func (c caller) commandToImport(identity any) string {
	id := "ID"
	if len(missingIdentity(c.Description, identity)) == 0 {
		c.client.Hide(wire.Secrets(c.Root(), identity)...)
		id = "'" + strings.ReplaceAll(importID(c.Description, identity), "'", `'\''`) + "'"
	}
	return c.importCommand(c.Name, id)
}
