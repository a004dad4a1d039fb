package engine

import (
	"cmp"
	"fmt"
	"path/filepath"

	"providergen.invalid/terraform/internal/api"
	"providergen.invalid/terraform/internal/client"
	"providergen.invalid/terraform/internal/value"
	"providergen.invalid/terraform/internal/wire"
)

// An upload is compared by its digest alone, so it may move between a path and content without a call.
// While a write runs, its attribute holds a client.File, which the rest of the engine treats as any other value.

// fileOf reports false if the values have neither a path nor content.
func fileOf(a api.Attribute, values any) (client.File, bool) {
	path, content := value.At(values, a.Upload.Path), value.At(values, a.Name)
	file := client.File{Path: value.Text(path), Content: value.Text(content)}
	if a.Upload.FileName != "" {
		// Terraform's strings hold only text.
		usual := a.Wire + ".txt"
		if file.Path != "" {
			usual = filepath.Base(file.Path)
		}
		file.Name = cmp.Or(value.Text(value.At(values, a.Upload.FileName)), usual)
	}
	return file, path != nil || content != nil
}

// wantedDigest is nil if the configuration has no file. One that it states saves reading the file.
func wantedDigest(a api.Attribute, config any) (any, error) {
	file, isGiven := fileOf(a, config)
	switch {
	case value.At(config, a.Upload.Digest) != nil:
		return value.At(config, a.Upload.Digest), nil
	case !isGiven:
		return nil, nil
	case value.At(config, a.Name) == value.Unknown || value.At(config, a.Upload.Path) == value.Unknown:
		return value.Unknown, nil
	}
	return file.Sum()
}

// storedDigest also serves state that has the content and no digest.
func storedDigest(a api.Attribute, state any) any {
	content, hasContent := value.At(state, a.Name).(string)
	if digest := value.At(state, a.Upload.Digest); digest != nil || !hasContent {
		return digest
	}
	digest, _ := client.File{Content: content}.Sum()
	return digest
}

// Digests returns what a plan shows for the digest of each upload. The prior state is nil for a create.
func (r Resource) Digests(config, prior any) value.Object {
	digests := value.Object{}
	for _, a := range r.Uploads() {
		digests[a.Upload.Digest], _ = plannedDigest(a, config, prior)
	}
	return digests
}

// plannedDigest also returns why the file cannot be read. For a create, the apply may yet make it.
func plannedDigest(a api.Attribute, config, prior any) (any, error) {
	digest, err := wantedDigest(a, config)
	switch {
	case err == nil:
		return digest, nil
	case prior == nil:
		return value.Unknown, err
	}
	return storedDigest(a, prior), err
}

// planUploads adds the changed files to a plan that has every other change.
func (r Resource) planUploads(plan *Plan, config, prior any, known Memory) {
	unread := map[string]error{}
	for _, a := range r.Uploads() {
		digest, err := plannedDigest(a, config, prior)
		plan.Values[a.Upload.Digest], unread[a.Name] = digest, err
		before := storedDigest(a, prior)
		if digest == before {
			continue
		}
		plan.HasNewFile, plan.IsEmpty = true, false
		isAdopted := known.Imported && before == nil
		if a.OnChange == api.Replace && !isAdopted && r.Hooks.Change[a.Name] == nil {
			plan.Replace = append(plan.Replace, []string{a.Upload.Digest})
		}
	}
	if plan.HasNewFile {
		// The configuration may be as it was, and then nothing else has planned for an update.
		for name, v := range value.Members(wire.Propose(r.Root(), config, prior)) {
			if _, isPlanned := plan.Values[name]; v == value.Unknown && !isPlanned {
				plan.Values[name] = v
			}
		}
	}
	for _, a := range r.Uploads() {
		err, at := unread[a.Name], a.Upload.Path
		// A checkout may lack a file that was uploaded long ago, and a destroy must not need it.
		isNeeded := len(plan.Replace) > 0 || value.At(config, at) != value.At(prior, at)
		switch {
		case err == nil:
		case !isNeeded:
			plan.UnreadFiles = append(plan.UnreadFiles, Diagnostic{at, "The file cannot be read", fmt.Sprintf(
				"%s. It is taken to be as it was when it was uploaded.", err)})
		default:
			plan.Errors = append(plan.Errors, Diagnostic{at, "The file cannot be read", fmt.Sprintf(
				"%s. If the apply itself makes the file, set %s to its digest.", err, a.Upload.Digest)})
		}
	}
}

// withoutUploadChanges leaves the comparison of files to planUploads.
func (r Resource) withoutUploadChanges(config, prior any) any {
	for _, a := range r.Uploads() {
		config = value.With(config, []string{a.Name}, value.At(prior, a.Name))
	}
	return config
}

// withFiles returns a plan and a prior state, which is nil for a create, as a write takes them.
// It fails if a file that has to be sent is not the one that the plan showed.
func (r Resource) withFiles(planned, prior any) (any, any, error) {
	for _, a := range r.Uploads() {
		file, isGiven := fileOf(a, planned)
		digest, before := value.At(planned, a.Upload.Digest), storedDigest(a, prior)
		keepsName := value.At(planned, a.Upload.FileName) == value.At(prior, a.Upload.FileName)
		// What replaces the resource is never sent in an update, and after an import it is only adopted.
		isSent := (digest != before || !keepsName) && (prior == nil || a.OnChange != api.Replace)
		if isGiven && (isSent || !value.IsSet(digest)) {
			actual, err := file.Sum()
			if err != nil {
				return nil, nil, fmt.Errorf("nothing was sent, since %s cannot be read: %w", a.Upload.Path, err)
			}
			if value.IsSet(digest) && digest != actual {
				return nil, nil, fmt.Errorf(
					"nothing was sent, since the file has the digest %s, and the plan has %s as %s",
					actual, digest, a.Upload.Digest)
			}
			digest = actual
		} else if digest == value.Unknown {
			digest = nil
		} else if isSent && digest != nil {
			return nil, nil, fmt.Errorf("nothing was sent, since %s is set without %s", a.Upload.Digest, a.Upload.Path)
		}
		file.Digest = value.Text(digest)

		var now, was any
		if isGiven {
			now = file
		}
		if before != nil && digest == before && keepsName {
			was = now
		} else if before != nil {
			was = client.File{Digest: value.Text(before)}
		}
		planned = value.With(value.With(planned, []string{a.Name}, now), []string{a.Upload.Digest}, digest)
		if prior != nil {
			prior = value.With(prior, []string{a.Name}, was)
		}
	}
	return planned, prior, nil
}

// writing runs a create or an update, which leaves its state in the result.
func (c caller) writing(planned, prior any, write func(planned, prior any) error) error {
	sent, sentBefore, err := c.withFiles(planned, prior)
	if err != nil {
		return err
	}
	err = write(sent, sentBefore)
	c.result.State = c.withoutFiles(c.result.State, sent, planned, prior)
	return err
}

// withoutFiles returns the state to store. Where a file did not arrive, it describes the one before.
func (r Resource) withoutFiles(state, sent, planned, prior any) any {
	if state == nil {
		return nil
	}
	for _, a := range r.Uploads() {
		source, content := sent, value.At(planned, a.Name)
		if prior != nil && value.At(state, a.Name) != value.At(sent, a.Name) {
			source, content = prior, value.At(prior, a.Name)
		}
		state = value.With(state, []string{a.Name}, content)
		for _, name := range []string{a.Upload.Path, a.Upload.Digest, a.Upload.FileName} {
			if name != "" {
				state = value.With(state, []string{name}, value.At(source, name))
			}
		}
	}
	return state
}
