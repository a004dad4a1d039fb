package engine

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"providergen.invalid/terraform/internal/api"
	"providergen.invalid/terraform/internal/client"
	"providergen.invalid/terraform/internal/value"
	"providergen.invalid/terraform/internal/wire"
)

func (c caller) delete(ctx context.Context, state any) error {
	if c.Delete == nil && c.Wire.KeepOnDestroy {
		c.warn("The resource was not deleted", "This %s is no longer in state, and it still exists.", c.Name)
		return nil
	}
	if c.Delete == nil {
		return errors.New(c.noDelete())
	}
	state, _, err := c.resolve(ctx, state)
	if err == nil {
		err = c.sendDelete(ctx, state)
	}
	if errors.Is(err, ErrGone) {
		return nil
	}
	return err
}

func (r Resource) noDelete() string {
	return fmt.Sprintf("The provider knows no call that deletes a %s, so it still exists and stays in state. To stop "+
		"managing it, remove it from state. In providergen's config, `delete` names the call, and `delete: null` says "+
		"that a destroy only forgets it", r.Name)
}

// sendDelete returns nil or ErrGone once the object has gone.
func (c caller) sendDelete(ctx context.Context, state any) error {
	resp, err := c.askToDelete(ctx, state)
	if errors.Is(err, ErrGone) {
		return err
	}
	if err != nil {
		return c.afterFailedDelete(ctx, err, state)
	}
	job, err := c.await(ctx, "delete", resp, state)
	// A job may go with its object.
	if err != nil && !client.IsGone(err) {
		return err
	}
	return c.waitUntilGone(ctx, state, resp, job == nil && resp.Status == http.StatusAccepted)
}

func (c caller) deleteRequest(ctx context.Context, state any) (*client.Request, error) {
	var now remoteObject
	quotesVersion := c.Delete.IfMatch || slices.ContainsFunc(c.Delete.Arguments, c.mayBeVersion)
	if c.Read != nil && (quotesVersion || len(c.Delete.Removes) > 0) {
		var err error
		c.needsETag = true
		if now, err = c.fetch(ctx, state); err != nil && now.decoded == nil {
			return nil, err
		}
	}
	for _, argument := range c.Delete.Arguments {
		// The server's value comes first, as it may be a version.
		keys := value.Steps(argument.Attribute)
		if v := value.At(now.decoded, keys...); c.mayBeVersion(argument) && !value.IsBlank(v) {
			state = value.With(state, keys, v)
		}
	}
	op, body, err := c.withListParts(c.Delete, wire.Change{Prior: state, OnServer: now.wire}, nil)
	if err != nil {
		return nil, err
	}
	if len(op.Removes) > 0 && body == nil {
		// State has no element left to remove.
		return nil, ErrGone
	}
	r, err := c.request(ctx, api.Delete, op, state, body)
	if err == nil && c.Delete.IfMatch {
		ifMatch(c.Delete, r, now)
	}
	return r, err
}

// mayBeVersion reports whether an argument takes its value from a read just before the delete.
func (c caller) mayBeVersion(argument api.Argument) bool {
	isServers := c.Attribute(argument.Attribute).Flag == api.Computed &&
		!slices.Contains(c.Identity, argument.Attribute)
	return argument.In == "body" || isServers
}

// afterFailedDelete gives the read the last word. Some APIs refuse to delete what they have deleted
// already, and a 404 may only mean that there is no such delete.
func (c caller) afterFailedDelete(ctx context.Context, failure error, state any) error {
	switch {
	case c.Read != nil:
		if c.isGone(ctx, state) {
			return nil
		}
	case client.AsError(failure).Means == client.Gone:
		return nil
	case seemsMissing(failure):
		return c.proveGone(ctx, failure, state)
	}
	return failure
}

// waitUntilGone reads until the object has gone, or a singleton has been reset.
func (c caller) waitUntilGone(ctx context.Context, state any, deleted *client.Response, isUnfinished bool) error {
	var now remoteObject
	var err error
	stopped := c.client.Poll(ctx, func() client.Again {
		isFirst := err == nil
		now, err = c.checkDeleted(ctx, state, deleted)
		switch {
		case !errors.Is(err, errStillThere):
			return client.Again{}
		case c.isIn(c.States.Failed, now) && !c.isIn(c.States.Failed, remoteObject{decoded: state}):
			err = c.reportedFailure(now)
			return client.Again{}
		case isUnfinished || c.isBusy(now):
			return c.untilFinished(now)
		case !isFirst && c.Read != nil && c.isUnlisted(ctx, state):
			// The API keeps what it has deleted, and only leaves it out of the list.
			err = nil
			return client.Again{}
		}
		return client.Again{Within: max(c.lag(), time.Nanosecond)}
	})
	switch {
	case stopped != nil:
		return c.unfinished(now, stopped)
	case errors.Is(err, errStillThere):
		return fmt.Errorf("the API answered the delete with %d%s, and %w, so it stays in state. If the deletion is "+
			"slow, destroy it again later. In providergen's config, lag_seconds waits longer, and `state` names a "+
			"field that says deleted",
			deleted.Status, strings.TrimRight(" "+c.client.Quote(deleted.Body), " "), err)
	}
	return err
}

var errStillThere = errors.New("still shows the object")

// checkDeleted looks once, straight after a delete that succeeded.
func (c caller) checkDeleted(ctx context.Context, state any, deleted *client.Response) (remoteObject, error) {
	if c.Read == nil {
		found, _, err := c.listed(ctx, state)
		// With nothing to ask, the delete's own answer stands, unless it is a page such as a login's.
		isPage := deleted.IsRedirected || deleted.Malformed != nil && isHTML(deleted)
		if found > 0 || err != nil && isPage {
			return remoteObject{}, errStillThere
		}
		return remoteObject{}, nil
	}
	now, err := c.get(ctx, state)
	switch {
	case errors.Is(err, ErrGone) || (isOwn404(err) || errors.Is(err, errBlank)) && !deleted.IsRedirected:
		return now, nil
	case client.AsError(err).Status == http.StatusForbidden && c.isUnlisted(ctx, state):
		// The delete has just shown that we have the rights, so even an empty list counts.
		return now, nil
	case seemsMissing(err):
		if found, _, _ := c.listed(ctx, state); found > 0 {
			return now, errStillThere
		}
		return now, c.proveGone(ctx, err, state)
	case now.decoded == nil:
		return now, fmt.Errorf("%w\n\nThe API took the delete, "+
			"but this read does not show whether the object has gone, so it stays in state", err)
	case c.Wire.Singleton && !c.isBusy(now) && c.isReset(state, now.decoded):
		return now, nil
	}
	return now, errStillThere
}

func isHTML(resp *client.Response) bool {
	return strings.Contains(resp.Header.Get("Content-Type"), "html")
}

// isReset reports whether a singleton has lost the state's values, or had none but its defaults.
func (c caller) isReset(state, shown any) bool {
	refreshed := c.result.Memory.Rewrites.Undo(c.Root(), state, wire.Refresh(c.Root(), state, shown))
	inputs := c.inputs(c.Root(), nil, state)
	return wire.Differs(c.Root(), refreshed, state) || !slices.ContainsFunc(inputs, func(in input) bool {
		return !c.isDefault(in, value.At(shown, in.path...))
	})
}
