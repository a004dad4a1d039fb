package wire

import (
	"maps"
	"slices"
	"strings"

	"providergen.invalid/terraform/internal/api"
	"providergen.invalid/terraform/internal/value"
)

// Patch returns the JSON Patch that makes the change to what the server holds. Objects are patched
// member by member, so that what the server has added stays. Anything else is sent whole: removing
// by index would shift the elements that later steps address.
func Patch(root api.Attribute, op *api.Operation, c Change) []any {
	p := patch{allowed: op.PatchPaths, patchesRead: op.PatchesRead, onServer: c.OnServer, steps: []any{}}
	if c.OnServer == nil {
		p.onServer = Encode(root, c.Prior, api.Create)
	}
	p.members(root, c, nil)
	return p.steps
}

type patch struct {
	allowed []string
	// patchesRead: the server loses whatever no read shows, unless the patch adds it again.
	patchesRead bool
	onServer    any
	steps       []any
}

func (p *patch) members(a api.Attribute, c Change, at []string) {
	for _, m := range a.Members {
		change, keys := c.of(m), slices.Concat(at, m.Key(api.Update))
		if !isChanged(a, m, change) && !(p.patchesRead && holdsUnread(a, m, change.Planned)) {
			continue
		}
		onServer := value.At(p.onServer, keys...)
		switch {
		case change.Planned == nil:
			// The server holds what it never shows, too.
			if onServer != nil || !m.Carried(api.Read) && !p.patchesRead {
				p.steps = append(p.steps, value.Object{"op": "remove", "path": pointer(keys)})
			}
		case m.Type == api.Object && value.Members(onServer) != nil && !slices.Contains(p.allowed, pointer(keys)):
			p.members(m, change, keys)
		default:
			p.set(keys, Encode(m, change.Planned, api.Update))
		}
	}
}

// holdsUnread reports whether a member has a value, at any depth, that updates send and no read shows.
func holdsUnread(holder, m api.Attribute, v any) bool {
	if !value.IsSet(v) || !isSent(holder, m, api.Update) || m.OnChange == api.Replace {
		return false
	}
	if !m.Carried(api.Read) {
		return true
	}
	objects := []any{v}
	if m.Type != api.Object {
		objects = slices.AppendSeq(slices.Clone(value.Elements(v)), maps.Values(value.Members(v)))
	}
	for _, object := range objects {
		for _, inner := range m.Members {
			if holdsUnread(m, inner, value.At(object, inner.Name)) {
				return true
			}
		}
	}
	return false
}

// set adds whatever the server lacks on the way, since replace needs its target to exist.
func (p *patch) set(keys []string, v any) {
	verb := "replace"
	for depth := range keys {
		if _, exists := value.Members(value.At(p.onServer, keys[:depth]...))[keys[depth]]; !exists {
			verb = "add"
		}
		if verb == "add" || depth+1 < len(keys) && value.Members(value.At(p.onServer, keys[:depth+1]...)) == nil {
			keys, v = keys[:depth+1], Wrap(v, keys[depth+1:])
			break
		}
	}
	if verb == "add" || !value.Equal(value.At(p.onServer, keys...), v) {
		p.steps = append(p.steps, value.Object{"op": verb, "path": pointer(keys), "value": v})
		p.onServer = value.With(p.onServer, keys, v)
	}
}

func pointer(keys []string) string {
	var path strings.Builder
	for _, key := range keys {
		path.WriteString("/" + strings.NewReplacer("~", "~0", "/", "~1").Replace(key))
	}
	return path.String()
}
