package engine

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"providergen.invalid/terraform/internal/api"
	"providergen.invalid/terraform/internal/client"
	"providergen.invalid/terraform/internal/value"
)

// seemsMissing reports whether a read lacks the object, in a way that a gateway or a lack of rights could explain.
func seemsMissing(err error) bool {
	// An API may say "not found" with a 400, and in any language.
	failed := client.AsError(err)
	return !errors.Is(err, ErrGone) && (failed.Means == client.Missing || isInvalid(failed) || errors.Is(err, errBlank))
}

// isAbsent reports whether a read lacks the object, with or without proof that it does not exist.
func isAbsent(err error) bool {
	return errors.Is(err, ErrGone) || seemsMissing(err)
}

// isOwn404 reports whether a 404 or a 410 is in the form that an API gives it. That is proof only
// straight after a call that succeeded, or before one that would fail if the API were not there.
func isOwn404(err error) bool {
	return client.IsGone(err) && !client.AsError(err).IsPage
}

// proveGone wraps ErrGone round a read that lacks the object, if another call bears it out.
// To be wrong would drop a live resource from state.
func (c caller) proveGone(ctx context.Context, missing error, values any) error {
	gone := fmt.Errorf("%w: %w", ErrGone, missing)
	found, all, listErr := c.listed(ctx, values)
	if found > 0 {
		// After a deletion elsewhere, the list may trail the read.
		stopped := c.client.Poll(ctx, func() client.Again {
			if found, all, listErr = c.listed(ctx, values); found > 0 {
				return client.Again{Within: min(c.lag(), 2*briefWait)}
			}
			return client.Again{}
		})
		if found > 0 || stopped != nil {
			return fmt.Errorf("%w\n\nThe API still lists it, so it stays in state. Try again later or, if you know "+
				"that it has been deleted, remove it from state", missing)
		}
	}
	// Someone who may see nothing gets an empty list too.
	if listErr == nil && (all > 0 || client.AsError(missing).Status != http.StatusForbidden) {
		return gone
	}
	isListDown := client.AsError(listErr).MayPass() || ctx.Err() != nil
	if client.IsGone(missing) && !isListDown && (errors.Is(listErr, errUnkeyedList) || c.isAnswering(ctx, values)) {
		return gone
	}
	advice := "Check the provider's endpoint and credentials, and any proxy"
	if c.basePath != "" {
		advice = fmt.Sprintf("The spec's own endpoint ends with %s, and the provider's does not", c.basePath)
	}
	remedy := "In providergen's config, `list` names a call that can confirm it, and a probe finds out how this API " +
		"answers for a deleted object"
	if listErr == nil {
		remedy = "Its list is empty, as it would also be for someone with no rights"
	}
	return fmt.Errorf("%w\n\nNo other call confirms that this %s has gone, so it stays in state. %s. If you know that "+
		"it has been deleted, remove it from state. %s", missing, c.Name, advice, remedy)
}

// isAnswering reports whether any other call gets through to the API.
func (c caller) isAnswering(ctx context.Context, values any) bool {
	return slices.ContainsFunc(slices.Concat([]*api.Operation{c.Parent}, c.Pings), func(op *api.Operation) bool {
		if op == nil {
			return false
		}
		resp, err := c.do(ctx, api.Read, op, values)
		return err == nil && resp.Body != nil
	})
}

func (c caller) isGone(ctx context.Context, values any) bool {
	_, err := c.fetch(ctx, values)
	return errors.Is(err, ErrGone)
}

// isDeleted reports whether an object says so itself.
func (c caller) isDeleted(object any) bool {
	return c.isIn(c.States.Gone, remoteObject{decoded: object}) || value.At(object, c.Wire.DeletedMark) == true
}

// isUnlisted reports whether the list answers, and lacks the object.
func (c caller) isUnlisted(ctx context.Context, values any) bool {
	found, _, err := c.listed(ctx, values)
	return err == nil && found == 0
}

// isHollow reports whether an object holds nothing but its identity. Some APIs read any name like that.
func (c caller) isHollow(object any) bool {
	return !slices.ContainsFunc(c.Attributes, func(a api.Attribute) bool {
		v := value.At(object, a.Name)
		isInput := a.Flag != api.Computed && a.Carried(api.Read) && !slices.Contains(c.Identity, a.Name)
		return isInput && v != value.Unknown && !value.IsZero(v)
	})
}
