package engine

import (
	"maps"
	"slices"

	"golang.org/x/text/unicode/norm"

	"providergen.invalid/terraform/internal/api"
	"providergen.invalid/terraform/internal/value"
	"providergen.invalid/terraform/internal/wire"
)

// Memory is what a resource keeps beside its state, as JSON. Paths are dotted.
type Memory struct {
	// What holds until the next write.

	Imported bool `json:"imported,omitempty"`
	// Reads counts the stored reads since the import, up to 3.
	Reads int `json:"reads,omitempty"`
	// Unremoved holds the paths of values that the API kept when asked to remove them.
	Unremoved []string `json:"unremoved,omitempty"`
	// Rewrites holds what the server made of the last write.
	Rewrites wire.Rewrites `json:"rewrites,omitempty"`
	// HasMasks says that Rewrites includes the masks in free-form values. Older state lacks them.
	HasMasks bool `json:"has_masks,omitempty"`
	// Configured holds the paths of the inputs that the last write set, of those that the server fills in.
	Configured []string `json:"configured,omitempty"`
	// Drifted holds the inputs that a read has changed.
	Drifted []string `json:"drifted,omitempty"`
	// ShownSecrets holds the paths of the secrets of which reads showed something after the last write.
	ShownSecrets []string `json:"shown_secrets,omitempty"`
	// Sought is set while a write has left it in doubt where the object is, or whether there is one.
	Sought *Sought `json:"sought,omitempty"`
	// Job is the path of a create in Cloud Control that has not been seen to end.
	Job string `json:"job,omitempty"`

	// What holds for the life of the object.

	// Identifier is what Cloud Control calls the object.
	Identifier string `json:"identifier,omitempty"`
	// Spellings holds each part of the identity that the server spells otherwise than state does.
	Spellings map[string]string `json:"spellings,omitempty"`
	// Masks holds a digest of what reads show in place of a secret that a write returned.
	Masks map[string]string `json:"masks,omitempty"`
	// Defaults holds a digest of what the server gave each input that the create left out.
	Defaults map[string]string `json:"defaults,omitempty"`
	// Derived holds the values that the server has changed during an update of others.
	Derived []string `json:"derived,omitempty"`
	// Needed holds the attributes that every update sends, since the API erases them or refuses it otherwise.
	Needed []string `json:"needed,omitempty"`
	// IgnoresETag says that the API refuses the ETag of its own read, as when a proxy has made it.
	IgnoresETag bool `json:"ignores_etag,omitempty"`
}

// afterWrite forgets what a write outdates.
func (m Memory) afterWrite() Memory {
	m.Imported, m.Reads, m.Unremoved, m.Rewrites, m.Configured, m.Drifted = false, 0, nil, nil, nil, nil
	m.ShownSecrets, m.HasMasks = nil, true
	return m
}

// isAdopting reports whether this is the first apply after an import. Terraform does not tell a provider
// about an empty apply, so we count reads: the import makes one, and the plan another.
func (m Memory) isAdopting() bool {
	return m.Imported && m.Reads <= 2
}

// noteSpellings remembers the parts of an address that state will hold in another form.
func (m *Memory) noteSpellings(r *api.Resource, state, address any) {
	m.Spellings = nil
	for _, path := range r.Identity {
		ours, _ := value.AtPath(state, path).(string)
		theirs, _ := value.AtPath(address, path).(string)
		if theirs != norm.NFC.String(ours) && wire.IsRespelt(ours, theirs) {
			m.Spellings = with(m.Spellings, path, theirs)
		}
	}
}

// asServerSpells returns the values with the identity as the server spells it.
func (c caller) asServerSpells(values any) any {
	for path, theirs := range c.result.Memory.Spellings {
		if ours, ok := value.AtPath(values, path).(string); ok && wire.IsRespelt(ours, theirs) {
			values = value.With(values, value.Steps(path), theirs)
		}
	}
	return values
}

// with leaves the map alone, as the caller's copy of the memory shares it.
func with(texts map[string]string, key, text string) map[string]string {
	changed := map[string]string{}
	maps.Copy(changed, texts)
	changed[key] = text
	return changed
}

func including(names []string, more ...string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(names, more))))
}

// clearable lists the inputs that the server fills in and that an update can clear. It looks into each object
// that the configuration has.
func clearable(holder api.Attribute, at []string, config any) (found []input) {
	for _, a := range holder.Members {
		in := input{a, append(slices.Clip(at), a.Name)}
		if a.Flag == api.OptionalComputed && a.Clear != nil && a.Default == "" {
			found = append(found, in)
		}
		if v := value.At(config, a.Name); a.Type == api.Object && !a.IsUnion && value.IsSet(v) {
			found = append(found, clearable(a, in.path, v)...)
		}
	}
	return found
}

func (r Resource) configured(config any) (paths []string) {
	for _, in := range clearable(r.Root(), nil, config) {
		if value.At(config, in.path...) != nil {
			paths = append(paths, in.name())
		}
	}
	return paths
}

// toClear lists the inputs that would keep the server's value, had the user not just removed their own.
func (r Resource) toClear(config, prior any, m Memory) []input {
	return slices.DeleteFunc(clearable(r.Root(), nil, config), func(in input) bool {
		isRemoved := slices.Contains(m.Configured, in.name()) && value.At(config, in.path...) == nil
		return !isRemoved || value.At(prior, in.path...) == nil
	})
}
