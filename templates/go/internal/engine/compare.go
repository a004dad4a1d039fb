package engine

import (
	"fmt"
	"slices"
	"strings"

	"providergen.invalid/terraform/internal/api"
	"providergen.invalid/terraform/internal/value"
	"providergen.invalid/terraform/internal/wire"
)

// comparison is what a read shows of a write.
type comparison struct {
	// untrue holds the planned values that the server does not show, in any spelling.
	untrue []wire.Difference
	// rewrites holds those that it shows in a spelling of its own.
	rewrites wire.Rewrites
	// stayed holds the paths of removed values that the server keeps, and that may be its defaults.
	stayed []string
	// shownSecrets holds the paths of the planned secrets of which it shows something, if only a mask.
	shownSecrets []string
}

// compare checks a change against the read after it. The change has no prior state after a create.
func (c caller) compare(change wire.Change, shown any) comparison {
	var result comparison
	for _, d := range c.differences(change, shown) {
		if c.isRewrite(d, change.Prior) {
			result.rewrites = result.rewrites.With(d)
		} else {
			result.untrue = append(result.untrue, d)
		}
	}
	for _, in := range c.inputs(c.Root(), nil, change.Planned) {
		isConfigured := in.Flag != api.OptionalComputed && in.OnChange == api.Send
		if in.Sensitive && isConfigured && !value.IsBlank(value.At(shown, in.path...)) {
			result.shownSecrets = append(result.shownSecrets, in.name())
		}
	}
	for _, path := range wire.Unremoved(c.Root(), change.Planned, change.Prior, shown) {
		in := input{c.Attribute(path), value.Steps(path)}
		kept := value.At(shown, in.path...)
		if in.Type == api.Boolean || c.isDefault(in, kept) {
			result.stayed = append(result.stayed, path)
			continue
		}
		kept = wire.Refresh(in.Attribute, value.At(change.Prior, in.path...), kept)
		result.untrue = append(result.untrue, wire.Difference{Path: in.path, Attribute: in.Attribute, Theirs: kept})
	}
	return result
}

func (c caller) differences(change wire.Change, shown any) []wire.Difference {
	planned := wire.Fill(c.Root(), change.Planned, shown)
	found := wire.Differences(c.Root(), planned, wire.Refresh(c.Root(), planned, shown))
	// A refresh would take what we have just removed for one of the server's additions.
	for _, a := range c.Attributes {
		d := wire.Difference{
			Path: []string{a.Name}, Attribute: a, Ours: value.At(planned, a.Name), Theirs: value.At(shown, a.Name),
		}
		// What the server had filled in by itself was never ours to remove.
		wasOurs := change.Prior != nil && !c.isDefault(input{a, d.Path}, value.At(change.Prior, a.Name))
		if a.ServerAdds && d.Ours != nil && d.IsRecognisable() && wasOurs && d.IsIgnored(change.Prior) {
			found = append(found, d)
		}
	}
	return found
}

// isRewrite reports whether the server holds our value, and only shows it differently.
func (c caller) isRewrite(d wire.Difference, prior any) bool {
	known := c.result.Memory
	// After an import or drift, the prior state has the server's own spelling.
	isSpeltByServer := known.Imported || slices.Contains(known.Drifted, d.Path[0]) || known.Rewrites.Covers(d)
	shownBefore := prior
	if isSpeltByServer {
		shownBefore = nil
	}
	d = wire.SecretKeys(c.Wire.SecretKeys).Restored(d, shownBefore)
	showsOldValue := prior != nil && d.Theirs != nil && value.Equal(value.At(prior, d.Path...), d.Theirs)
	if d.IsMask() && (!showsOldValue || isSpeltByServer || !known.HasMasks) {
		return true
	}
	if prior != nil && d.IsIgnored(prior) && (!d.Attribute.Sensitive || value.At(prior, d.Path...) != nil) {
		return false
	}
	if prior != nil && d.IsUnmoved(prior) && !isSpeltByServer {
		return false
	}
	return d.IsRecognisable() || d.Attribute.Sensitive || known.Rewrites.Has(d)
}

// names are the top-level attributes that hold an untrue value.
func (r comparison) names() (names []string) {
	for _, d := range r.untrue {
		names = including(names, d.Path[0])
	}
	return names
}

// shows reports whether an object has every planned value.
func (c caller) shows(planned, shown any) bool {
	return len(c.compare(wire.Change{Planned: planned}, shown).untrue) == 0
}

// trueState puts what the server has in place of each value that it does not show.
func (c caller) trueState(state any, r comparison) any {
	for _, d := range r.untrue {
		if d.IsKey && d.Theirs == nil {
			holder := d.Path[:len(d.Path)-1]
			state = value.With(state, holder, value.Without(value.At(state, holder...), d.Path[len(holder):]))
		} else {
			state = value.With(state, d.Path, d.Theirs)
		}
	}
	return state
}

// remember replaces the memory of the write before.
func (c caller) remember(r comparison, config any) {
	c.result.Memory = c.result.Memory.afterWrite()
	c.result.Memory.Configured = c.configured(config)
	c.result.Memory.Rewrites, c.result.Memory.ShownSecrets = r.rewrites, r.shownSecrets
	for _, path := range r.stayed {
		c.warn("A removed value stays", "The API still shows the same %s for this %s, which may be its default. "+
			"It is no longer managed. To change it, set the value that you want.", path, c.Name)
	}
}

// errUntrue is nil if the server shows the whole plan.
func (c caller) errUntrue(r comparison, verb string, config any) error {
	var faults, remedies []string
	for _, d := range r.untrue {
		name := strings.Join(d.Path, ".")
		switch {
		case d.Ours == nil:
			faults = append(faults, name+" is still set (if that is the API's default, keep it in the configuration)")
			remedies = including(remedies, "`clear` says how a value is removed, and clear_with what its default is")
		case d.Theirs == nil:
			faults = append(faults, name+" is missing")
			remedies = including(remedies,
				"read_path says where a value is read, and `read_back: false` that it never is")
		default:
			faults = append(faults, name+describe(d))
			remedies = including(remedies, "normalize, compare_as and unordered describe another spelling of a value")
		}
		if d.Attribute.Default != "" && value.At(config, d.Path...) == nil {
			remedies = including(remedies, fmt.Sprintf("`filled_in: %s` drops a default that the spec has wrong", name))
		}
	}
	if faults == nil {
		return nil
	}
	if verb == "update" {
		remedies = append(remedies, "`replace: true` is for a value that only a new object can have",
			"`updates` names another call that changes it")
	}
	return fmt.Errorf("the API accepted the %s, but does not show what was planned: %s. State now holds what the API "+
		"has. Configure a value that the API keeps, or report this to the provider's maintainer.\n\nIn providergen's "+
		"config, %s, and lag_seconds waits longer",
		verb, strings.Join(faults, "; "), strings.Join(remedies, "; "))
}

func describe(d wire.Difference) string {
	ours, theirs := value.JSON(d.Ours), value.JSON(d.Theirs)
	if len(ours)+len(theirs) > 160 || len(wire.Secrets(d.Attribute, []any{d.Ours, d.Theirs})) > 0 {
		return " has another value"
	}
	return fmt.Sprintf(" is %s, not %s", theirs, ours)
}
