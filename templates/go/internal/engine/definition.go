package engine

import "providergen.invalid/terraform/internal/api"

// Definition is all that an adapter needs to serve a provider, with the hooks of its maintainer.
type Definition struct {
	Provider
	Name                                                string
	Resources, DataSources, EphemeralResources, Actions Types
	// Wire is for the calls that hand-written resources make.
	Wire api.Wire
	// Additions is nil, or the serve.Additions of a provider that has hand-written parts in Terraform.
	Additions any
}

// Types are those of one kind, such as the data sources.
type Types []*Resource

// Named returns nil if there is no such type.
func (types Types) Named(name string) *Resource {
	for _, r := range types {
		if r.Name == name {
			return r
		}
	}
	return nil
}
