package engine

import (
	"fmt"
	"net/http"

	"providergen.invalid/terraform/internal/client"
	"providergen.invalid/terraform/internal/value"
)

// blameDefault adds advice to a refusal that names a value which only the spec's default put in the request.
func (c caller) blameDefault(err error, config any) error {
	failed := client.AsError(err)
	if failed.Status != http.StatusBadRequest && failed.Status != http.StatusUnprocessableEntity {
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
