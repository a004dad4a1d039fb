package serve

import "providergen.invalid/terraform/internal/engine"

// The names that descriptions and hooks use.
type (
	// Auth is a scheme, with the provider attributes that hold its values.
	Auth = engine.Auth
	// Setting is a provider attribute, with the environment variable behind it.
	Setting = engine.Setting
	// Hooks are hand-written additions to a resource or a data source.
	Hooks = engine.Hooks
	// Change is a planned change to one attribute.
	Change = engine.Change
)
