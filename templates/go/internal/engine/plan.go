package engine

import (
	"fmt"
	"slices"
	"strings"

	"providergen.invalid/terraform/internal/api"
	"providergen.invalid/terraform/internal/value"
	"providergen.invalid/terraform/internal/wire"
)

// Plan is what becomes of the changes that no update can send.
type Plan struct {
	// Replace holds the path of each attribute whose change replaces the resource.
	Replace [][]string
	// Clear holds the path of each attribute that the update clears, though the server fills it in.
	Clear [][]string
	// Values holds, by dotted path, what the plan shows in place of prior values.
	Values value.Object
	// IsEmpty says that the state stays as it is, though the configuration spells some of it differently.
	IsEmpty bool
	// HasNewFile says that an upload has another digest, so Values holds even if the configuration is as it was.
	HasNewFile bool
	// UnreadFiles holds warnings that are due even if nothing changes.
	UnreadFiles      []Diagnostic
	Warnings, Errors []Diagnostic
}

// Plan compares a configuration with the prior state. It makes no call.
func (r Resource) Plan(config, prior any, known Memory) Plan {
	plan := r.planAttributes(r.withoutUploadChanges(config, prior), prior, known)
	r.planUploads(&plan, config, prior, known)
	if len(plan.Replace) > 0 {
		plan.Warnings = append(plan.Warnings, r.PlanDestroy()...)
	}
	return plan
}

func (r Resource) planAttributes(config, prior any, known Memory) (plan Plan) {
	root := r.Root()
	plan.Values = r.serversValues(config, prior, known)
	for _, in := range r.toClear(config, prior, known) {
		plan.Clear = append(plan.Clear, in.path)
	}
	// A configuration may have a name as its import was typed, or as the server spells it.
	for path, theirs := range known.Spellings {
		if keys := value.Steps(path); known.Imported && value.At(config, keys...) == theirs {
			prior = value.With(prior, keys, theirs)
		}
	}
	// An import stores the server's spelling, which is no reason for an update.
	if plan.IsEmpty = known.Imported && wire.IsSame(root, config, prior); plan.IsEmpty {
		return plan
	}
	if known.Imported {
		owned := wire.Disown(root, config, prior)
		if known.isAdopting() && !value.Equal(owned, prior) {
			plan.Warnings = append(plan.Warnings, r.ImportedValuesWarning())
		}
		prior = owned
	}

	changes := slices.DeleteFunc(wire.FixedChanges(root, config, prior, known.Imported), func(change wire.Fixed) bool {
		return r.Hooks.Change[change.Path[0]] != nil
	})
	adopted := wire.FixedChanges(root, config, prior, false)
	if known.Imported && len(changes) == 0 && len(adopted) > 0 {
		var names []string
		for _, change := range adopted {
			names = append(names, strings.Join(change.Path, "."))
		}
		plan.Warnings = append(plan.Warnings, Diagnostic{"", "Configured values are adopted",
			fmt.Sprintf("The import of this %s found no value for %s. "+
				"What the configuration says is taken to be what it was created with.",
				r.Name, strings.Join(names, ", "))})
	}
	for _, change := range changes {
		if change.OnChange == api.Replace {
			plan.Replace = append(plan.Replace, change.Path)
		}
	}
	if len(plan.Replace) > 0 {
		return plan
	}
	for _, change := range changes {
		name, at := strings.Join(change.Path, "."), change.Path[0]
		if change.OnChange == api.Store {
			plan.Warnings = append(plan.Warnings, Diagnostic{at, "The change has no effect", fmt.Sprintf(
				"%s only steers how a %s is created. The new value is stored in state, and the API is not told.",
				name, r.Name)})
			continue
		}
		refusal := Diagnostic{at, "The update cannot change " + name, fmt.Sprintf(
			"The API's update of a %s does not take %s. Keep the value that the API has, or replace the resource.\n\n"+
				"In providergen's config, `updates` names the call that changes it, and `replace: true` makes a "+
				"change replace the resource. A hook, Hooks.Change[%q], can make any other call.", r.Name, name, at)}
		// A destroy begins with a plan like any other, so drift must not fail that. The update does.
		if slices.Contains(known.Drifted, at) {
			plan.Warnings = append(plan.Warnings, refusal)
		} else {
			plan.Errors = append(plan.Errors, refusal)
		}
	}
	return plan
}

// ImportedValuesWarning goes with a plan that drops imported values from the state alone.
func (r Resource) ImportedValuesWarning() Diagnostic {
	return Diagnostic{"", "Imported values are left to the API", fmt.Sprintf(
		"The configuration omits values that this %s had when it was imported. "+
			"They leave the state, and the API is not asked to remove them.", r.Name)}
}

// PlanDestroy warns of a destroy that will fail.
func (r Resource) PlanDestroy() []Diagnostic {
	if r.Delete != nil || r.Create == nil || r.Wire.KeepOnDestroy {
		return nil
	}
	return []Diagnostic{{"", "The destroy will fail", r.noDelete() + "."}}
}

// serversValues plans what the update does to attributes that are not configured. A cleared switch or
// number shows the value that will be sent. What the server is likely to derive anew is unknown.
func (r Resource) serversValues(config, prior any, known Memory) value.Object {
	values := value.Object{}
	for _, in := range r.toClear(config, prior, known) {
		values[in.name()] = wire.Cleared(in.Attribute, value.At(prior, in.path...))
	}
	change := wire.Change{Planned: wire.Propose(r.Root(), config, prior), Prior: prior}
	if prior == nil || len(values) == 0 && !wire.Differs(r.Root(), change.Planned, prior) {
		return values
	}
	isClearing := len(values) > 0
	for _, a := range r.Attributes {
		// Terraform sees no change in a removal of what the server fills in, so it has kept the rest too.
		_, isPlanned := values[a.Name]
		isServers := value.At(change.Planned, a.Name) == value.Unknown && value.At(config, a.Name) == nil
		if isClearing && isServers && !isPlanned && a.Wire != "" && len(a.Members) == 0 {
			values[a.Name] = value.Unknown
		}
		if !a.Stable || a.Flag != api.Computed {
			continue
		}
		isIdentity := slices.Contains(r.Identity, a.Name)
		if slices.Contains(known.Derived, a.Name) || isIdentity && r.followsName(change, value.At(prior, a.Name)) {
			values[a.Name] = value.Unknown
			if isIdentity && hasOwnID(r.Description) {
				values["id"] = value.Unknown
			}
		}
	}
	return values
}

// followsName reports whether an id is made of the name that the change replaces.
func (r Resource) followsName(change wire.Change, id any) bool {
	return slices.ContainsFunc(r.Attributes, func(a api.Attribute) bool {
		old, isText := value.At(change.Prior, a.Name).(string)
		isSpeltAlike := isText && startsWithWords(value.Text(id), old) && startsWithWords(old, value.Text(id))
		return isSpeltAlike && a.OnChange == api.Send && wire.Differs(a, value.At(change.Planned, a.Name), old)
	})
}
