package serve

import (
	"slices"

	"providergen.invalid/terraform/internal/api"
	"providergen.invalid/terraform/internal/value"
	"providergen.invalid/terraform/internal/wire"
)

// planWithBlocks does what Terraform and the framework cannot: to them a block is never computed, and
// an element of a set is another one once the server has added to it.
func planWithBlocks(r *api.Resource, config, prior any) any {
	root := r.Root()
	plan := keepMembers(root, config, wire.Propose(root, config, prior), prior)
	for name, given := range value.Members(config) {
		if _, ok := root.Member(name); !ok {
			plan[name] = given
		}
	}
	// SDKv2 never changes an id, and an unknown one could replace what refers to it.
	moves := slices.ContainsFunc(r.Identity, func(path string) bool {
		return !value.Equal(value.AtPath(plan, path), value.AtPath(prior, path))
	})
	if prior != nil && !moves && plan["id"] == value.Unknown && r.Attribute("id").Wire == "" {
		plan["id"] = value.At(prior, "id")
	}
	return plan
}

func keepMembers(a api.Attribute, config, proposed, prior any) value.Object {
	plan := value.Members(proposed)
	for _, m := range a.Members {
		wanted, before := value.At(config, m.Name), value.At(prior, m.Name)
		if prior != nil && wanted == nil && m.Stable && plan[m.Name] == value.Unknown {
			// The server left it out, and an update will not change that.
			plan[m.Name] = before
		} else if m.Flag != api.Computed {
			plan[m.Name] = keep(m, wanted, plan[m.Name], before)
		}
	}
	return plan
}

// keep plans the whole of a prior value, the server's additions too, if what is configured in it stays.
func keep(a api.Attribute, config, proposed, prior any) any {
	switch {
	case !value.IsSet(config) || prior == nil || a.WriteOnlyFor != "":
		return proposed
	case isUnchanged(a, config, prior):
		return prior
	case a.Type == api.Object:
		return keepMembers(a, config, proposed, prior)
	case a.Type == api.List || a.Type == api.Set:
		wanted, before, plan := value.Elements(config), value.Elements(prior), value.Elements(proposed)
		for i, j := range wire.Pair(a, wanted, before) {
			// An edited element may be another one altogether, so it takes nothing from the old.
			if j >= 0 && isUnchanged(a.Element(), wanted[i], before[j]) {
				plan[i] = before[j]
			}
		}
	}
	return proposed
}

func isUnchanged(a api.Attribute, config, prior any) bool {
	return isKnown(a, config) && !wire.Differs(a, wire.Propose(a, config, nil), prior)
}

// isKnown overlooks write-only values, which are no part of a plan.
func isKnown(a api.Attribute, config any) bool {
	if a.Type != api.Object || config == value.Unknown {
		return a.WriteOnlyFor != "" || value.IsKnown(config)
	}
	return !slices.ContainsFunc(a.Members, func(m api.Attribute) bool { return !isKnown(m, value.At(config, m.Name)) })
}
