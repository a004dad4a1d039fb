package engine

import (
	"context"
	"fmt"
	"net/http"
	"slices"

	"providergen.invalid/terraform/internal/api"
	"providergen.invalid/terraform/internal/client"
	"providergen.invalid/terraform/internal/value"
	"providergen.invalid/terraform/internal/wire"
)

// blameDefault adds advice to a refusal that names a value which only the spec's default put in the request.
func (c caller) blameDefault(err error, config any) error {
	failed := client.AsError(err)
	if !isRefusal(failed) {
		return err
	}
	for _, a := range c.Attributes {
		if a.Default != "" && value.At(config, a.Name) == nil && failed.Says(a.Wire) {
			return fmt.Errorf("%w\n\n%s was sent with the spec's default. If the API refuses that, set a value, "+
				"or put `filled_in: %s` in providergen's config so that none is sent", err, a.Name, a.Name)
		}
	}
	return err
}

// isRefusal reports whether the API found fault with what a request holds.
func isRefusal(failed *client.Error) bool {
	return failed.Status == http.StatusBadRequest || failed.Status == http.StatusUnprocessableEntity
}

// sendAsAsked sends an update again while its refusal names an attribute that it left out as unchanged.
func (c caller) sendAsAsked(ctx context.Context, op *api.Operation, change *wire.Change) (*client.Response, error) {
	resp, err := c.send(ctx, op, *change)
	failed, before := client.AsError(err), len(change.Needed)
	if !isRefusal(failed) || op != c.Update || op.Encoding == "json_patch" {
		return resp, err
	}
	sent := wire.UpdateBody(c.Root(), op, *change)
	for _, a := range c.Attributes {
		if a.Wire == "" || slices.Contains(change.Needed, a.Name) || value.At(change.Prior, a.Name) == nil {
			continue
		}
		keys := a.Key(api.Update)
		_, isSent := sent[keys[0]]
		if !isSent && (a.Carried(api.Update) || slices.Contains(c.Identity, a.Name)) && failed.Says(keys[len(keys)-1]) && failed.Says(asksForMore...) {
			change.Needed = append(change.Needed, a.Name)
		}
	}
	if len(change.Needed) == before {
		return resp, err
	}
	return c.sendAsAsked(ctx, op, change)
}

var asksForMore = []string{"required", "requires", "missing", "mandatory", "must", "blank", "empty", "null", "needs", "match", "mismatch"}
