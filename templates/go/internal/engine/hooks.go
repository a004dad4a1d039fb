package engine

import (
	"context"

	"providergen.invalid/terraform/internal/api"
	"providergen.invalid/terraform/internal/client"
)

// Hooks are hand-written additions to a resource or a data source. Each is optional.
type Hooks struct {
	// Request may change a request before it is sent.
	Request func(ctx context.Context, step api.Step, request *client.Request) error
	// Response may change an object from the API, by the API's names, before it is decoded.
	Response func(ctx context.Context, object map[string]any) error
	// Change holds, by an attribute's name, what changes it in place of the update.
	Change map[string]func(ctx context.Context, change Change) error
}

// Change is a planned change to one attribute. Values are by Terraform's names, and are nil, string,
// bool, json.Number, []any or map[string]any.
type Change struct {
	Client *client.Client
	// Path is where the resource is read, below the endpoint.
	Path     string
	Old, New any
	// Planned is the whole resource.
	Planned map[string]any
}
