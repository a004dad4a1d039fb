package wire

import (
	"encoding/json"
	"slices"

	"providergen.invalid/terraform/internal/api"
	"providergen.invalid/terraform/internal/value"
)

// Change is an update from Prior to Planned. Held is the object as the server has it now, in the
// form of the wire, or nil if that is not known.
type Change struct {
	Planned, Prior, Held any
}

func (c Change) of(m api.Attribute) Change {
	return Change{value.At(c.Planned, m.Name), value.At(c.Prior, m.Name), value.At(c.Held, m.Key(api.Read)...)}
}

// NeedsUpdate reports whether the change touches anything that an update sends.
func NeedsUpdate(a api.Attribute, c Change) bool {
	return slices.ContainsFunc(a.Members, func(m api.Attribute) bool { return isChanged(a, m, c.of(m)) })
}

func isChanged(holder, m api.Attribute, c Change) bool {
	// What would replace the resource differs here only in its spelling, or has been adopted.
	if !isSent(holder, m, api.Update) || m.OnChange == api.Replace {
		return false
	}
	if m.Type == api.Object && value.IsSet(c.Planned) && c.Prior != nil {
		return NeedsUpdate(m, c)
	}
	return Differs(m, c.Planned, c.Prior)
}

// UpdateBody returns the body of any update but a JSON Patch.
func UpdateBody(root api.Attribute, op *api.Operation, c Change) value.Object {
	u := update{merges: op.Encoding == "merge_patch", replaces: op.Method == "PUT" && op.WholeBody}
	return u.object(root, c, op.WholeBody)
}

type update struct {
	// merges: null removes a key at any depth. replaces: so does leaving it out.
	merges, replaces bool
}

func (u update) object(a api.Attribute, c Change, whole bool) value.Object {
	body := value.Object{}
	for _, m := range a.Members {
		if !m.InEveryUpdate && !isChanged(a, m, c.of(m)) && !(whole && isSent(a, m, api.Update)) {
			continue
		}
		if sent, ok := u.member(m, c.of(m)); ok {
			body = value.With(body, m.Key(api.Update), sent)
		}
	}
	return body
}

func (u update) member(m api.Attribute, c Change) (sent any, ok bool) {
	switch {
	case c.Planned == nil && c.Prior != nil && m.Flag == api.Optional:
		return u.removal(m, c.Prior)
	case m.Flag == api.Computed || !value.IsSet(c.Planned):
		// The server's own value goes back, where leaving it out would lose it or be refused.
		if c.Planned == nil && !m.InEveryUpdate {
			return nil, false
		}
		held, _ := Decode(m, c.Held)
		if held == nil || isWithheld(m, held) {
			held = c.Prior
		}
		return Encode(m, held, api.Update), held != nil
	case m.Type == api.Object:
		return u.object(m, c, true), true
	case u.merges:
		return withRemovals(Encode(m, c.Planned, api.Update), Encode(m, c.Prior, api.Update)), true
	}
	return Encode(m, c.Planned, api.Update), true
}

func (u update) removal(m api.Attribute, prior any) (sent any, ok bool) {
	switch {
	case u.merges || m.Nullable:
		return nil, true
	case u.replaces && !m.InEveryUpdate:
		return nil, false
	case !m.ClearedByEmpty:
		return nil, true
	}
	switch m.Type {
	case api.Object:
		return u.object(m, Change{Planned: value.Object{}, Prior: prior}, true), true
	case api.JSON:
		return zeroOf(Encode(m, prior, api.Update)), true
	}
	return zeroOf(prior), true
}

func zeroOf(v any) any {
	switch v.(type) {
	case string:
		return ""
	case bool:
		return false
	case json.Number:
		return json.Number("0")
	case []any:
		return []any{}
	}
	return value.Object{}
}

// withRemovals adds the nulls by which a merge patch removes keys.
func withRemovals(planned, prior any) any {
	object, ok := planned.(value.Object)
	if !ok {
		return planned
	}
	for key, before := range value.Members(prior) {
		object[key] = withRemovals(object[key], before)
	}
	return object
}
