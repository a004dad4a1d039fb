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
)

// What a router or a gateway says of a path that it does not know, even in JSON.
var unknownPath = []string{"no route", "route not found", "unknown route", "no such path", "unknown endpoint", "no handler", "unsupported path"}

// asGone wraps ErrGone round a failed call if that means that the resource does not exist.
// To be wrong would drop a live resource from state, so an answer that is in doubt needs a witness.
func (c caller) asGone(ctx context.Context, err error, values any) error {
	failed, gone := client.AsError(err), fmt.Errorf("%w: %w", ErrGone, err)
	says := func(confirm bool) bool {
		return slices.ContainsFunc(c.Wire.Gone, func(a api.Answer) bool { return a.Confirm == confirm && failed.Matches(a) })
	}
	const advice = "If this is how the API says that an object has gone, add it under gone in providergen's config"
	switch {
	case client.IsGone(err) && c.isUnderBasePath(ctx, values):
		return fmt.Errorf("%w\n\nThe API does answer under %s, so the provider's endpoint must end with that path", err, c.basePath)
	case says(false) || isOwn404(err):
		return gone
	case client.IsGone(err):
		if c.confirms404(ctx, values, failed.IsEmpty) {
			return gone
		}
		return fmt.Errorf("%w\n\nThis does not look like the API's own answer, and neither the list nor the parent confirms it, "+
			"so the resource is not taken to have gone. Check the provider's endpoint, and any proxy. %s", err, advice)
	case says(true) || errors.Is(err, errBlank):
		found, all, listErr := c.listed(ctx, values)
		// Someone who may see nothing gets an empty list too.
		if listErr == nil && found == 0 && (all > 0 || failed.Status != http.StatusForbidden) {
			return gone
		}
		if found > 0 {
			return fmt.Errorf("%w\n\nThe API still lists it", err)
		}
		return fmt.Errorf("%w\n\n%s", err, advice)
	case isRefusal(failed):
		return fmt.Errorf("%w\n\n%s", err, advice)
	}
	return err
}

// isUnderBasePath finds out an endpoint that lacks the API's base path, at which a JSON 404 comes for everything.
func (c caller) isUnderBasePath(ctx context.Context, values any) bool {
	if c.basePath == "" || c.Read == nil || c.Read.Server != "" {
		return false
	}
	r, err := c.request(ctx, api.Read, c.Read, values, nil)
	if err != nil {
		return false
	}
	r.Server = c.basePath
	resp, err := c.client.Do(ctx, r)
	return err == nil && resp.Body != nil
}

func isOwn404(err error) bool {
	return client.IsGone(err) && client.AsError(err).IsJSON && !client.AsError(err).Says(unknownPath...)
}

// confirms404 asks the list, and then the parent. Many APIs send an empty 404, so that stands unless
// one of them speaks against it.
func (c caller) confirms404(ctx context.Context, values any, isEmpty bool) bool {
	found, _, err := c.listed(ctx, values)
	switch {
	case err == nil:
		return found == 0
	case client.IsGone(err) && !isOwn404(err) && !strings.Contains(c.List.Path, "{"):
		// A collection at the top is always there, so this is not the API.
		return false
	case isOwn404(err) || c.Parent == nil:
		return isEmpty || isOwn404(err)
	}
	r, err := c.request(ctx, api.Read, c.Parent, values, nil)
	if err != nil {
		return isEmpty
	}
	resp, err := c.client.Do(ctx, r)
	return isEmpty || isOwn404(err) || err == nil && resp.Body != nil
}

var errNoList = errors.New("no list can tell")

// listed counts the items of the list that are this resource, and all its items.
func (c caller) listed(ctx context.Context, values any) (found, all int, err error) {
	if c.List == nil {
		return 0, 0, errNoList
	}
	items, err := c.items(ctx, c.List, values)
	if err != nil {
		return 0, 0, err
	}
	if len(c.keysIn(c.List)) == 0 {
		return 0, 0, errNoList
	}
	matches, err := c.matching(items, c.keysIn(c.List), values)
	return len(matches), len(items), err
}

func (c caller) items(ctx context.Context, list *api.Operation, values any) ([]any, error) {
	r, err := c.request(ctx, api.Read, list, values, nil)
	if err != nil {
		return nil, err
	}
	return c.client.List(ctx, list, r)
}

func (c caller) isGone(ctx context.Context, state any) bool {
	_, err := c.fetch(ctx, state)
	return errors.Is(err, ErrGone)
}
