package serve

import "providergen.invalid/terraform/internal/engine"

// The same types as the engine's. A hook that names them here has the Pulumi plugin link this package.
type (
	// Hooks are hand-written additions to a resource or a data source.
	Hooks = engine.Hooks
	// Change is a planned change to one attribute.
	Change = engine.Change
)
