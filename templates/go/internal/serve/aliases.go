package serve

import "providergen.invalid/terraform/internal/engine"

// The names that hooks use.
type (
	// Hooks are hand-written additions to a resource or a data source.
	Hooks = engine.Hooks
	// Change is a planned change to one attribute.
	Change = engine.Change
)
