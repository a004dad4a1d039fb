package engine

import (
	"strings"

	"providergen.invalid/terraform/internal/api"
	"providergen.invalid/terraform/internal/value"
	"providergen.invalid/terraform/internal/wire"
)

// differences compares what a write was to leave with what the server shows.
func (c caller) differences(change wire.Change, shown any) []wire.Difference {
	planned := wire.Fill(c.Root(), change.Planned, shown)
	found := wire.Differences(c.Root(), planned, wire.Refresh(c.Root(), planned, shown))
	// A refresh would take what we have just removed for one of the server's additions.
	for _, a := range c.Attributes {
		d := wire.Difference{Path: []string{a.Name}, Attribute: a, Ours: value.At(planned, a.Name), Theirs: value.At(shown, a.Name)}
		if a.ServerAdds && d.Ours != nil && d.IsRecognisable() && change.Prior != nil && d.IsIgnored(change.Prior) {
			found = append(found, d)
		}
	}
	return found
}

// ignored lists the top-level attributes that the server shows as they were before the change.
func (c caller) ignored(change wire.Change, shown any) (names []string) {
	for _, path := range wire.Unremoved(c.Root(), change.Planned, change.Prior, shown) {
		names = append(names, value.Steps(path)[0])
	}
	for _, d := range c.differences(change, shown) {
		if d.IsIgnored(change.Prior) && !isUnshownSecret(d) {
			names = append(names, d.Path[0])
		}
	}
	return names
}

// isUnshownSecret reports whether the server leaves out a value that holds a secret.
func isUnshownSecret(d wire.Difference) bool {
	return d.Theirs == nil && len(wire.Secrets(d.Attribute, d.Ours)) > 0
}

// review compares a write with the read after it. What the server has only rewritten goes into the
// memory, so that it is never taken for drift. What it has not taken is a warning.
// The change has no prior state after a create.
func (c caller) review(change wire.Change, config, shown any) {
	before := c.result.Memory
	memory := Memory{Rewrites: wire.Rewrites{}, Configured: c.configured(config)}
	if c.Read == nil {
		c.result.Memory = memory
		return
	}
	var ignored, altered []string
	for _, d := range c.differences(change, shown) {
		name, a := strings.Join(d.Path, "."), d.Attribute
		isIgnored := change.Prior != nil && d.IsIgnored(change.Prior) && !isUnshownSecret(d)
		isDefault := a.Default != "" && config != nil && value.At(config, d.Path...) == nil
		isKnown := !isIgnored && (d.IsRecognisable() || isUnshownSecret(d) || a.Sensitive || isDefault || before.Rewrites.Has(d))
		switch {
		case isKnown:
		case isIgnored:
			ignored = append(ignored, name)
		default:
			altered = append(altered, name)
		}
		// No later update could mend what replaces, or remove a key that the server insists on.
		if isKnown || a.OnChange != api.Send || d.IsAddedKey() {
			memory.Rewrites.Add(d)
		}
	}
	if len(ignored) > 0 {
		c.warn("The API ignored a change", "The API accepted the update of this %s, and still shows the old value of %s. In providergen's config, "+
			"`replace: true` makes such a change replace the resource, `updates` names another call that makes it, and lag_seconds waits longer.",
			c.Name, strings.Join(ignored, " and "))
	}
	if len(altered) > 0 {
		c.warn("The API holds another value", "This %s does not show the value that was sent for %s. If that is how the API returns it, "+
			"say so in providergen's config with normalize, read_path or `read_back: false`.", c.Name, strings.Join(altered, " and "))
	}
	if memory.Unremoved = wire.Unremoved(c.Root(), change.Planned, change.Prior, shown); memory.Unremoved != nil {
		c.warn("The API kept a removed value", "%s still has %s, so the next plan will show the removal again. Set the value that you want. "+
			"clear in providergen's config says how a value is removed.", c.Name, strings.Join(memory.Unremoved, " and "))
		memory.Configured = append(memory.Configured, memory.Unremoved...)
	}
	c.result.Memory = memory
}
