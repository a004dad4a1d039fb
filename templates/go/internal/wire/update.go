package wire

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"providergen.invalid/terraform/internal/api"
	"providergen.invalid/terraform/internal/value"
)

// Change is an update from Prior to Planned. OnServer is the object as the server has it now, in the
// form of the wire, or nil if that is not known.
type Change struct {
	Planned, Prior, OnServer any
	// Attempt chooses among each attribute's ways to clear it. It is 0 for the first.
	Attempt int
	// Needed holds the top-level attributes that are sent even if they have not changed.
	Needed []string
	// Refused holds keys of the body that are not to be sent back.
	Refused []string
}

func (c Change) of(m api.Attribute) Change {
	onServer := value.At(c.OnServer, m.Key(api.Read)...)
	return Change{
		Planned: value.At(c.Planned, m.Name), Prior: value.At(c.Prior, m.Name), OnServer: onServer, Attempt: c.Attempt,
	}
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
	body := update{merges: op.Encoding == "merge_patch"}.object(root, c, op.WholeBody)
	if op.SendBack {
		body = value.Members(sendBack{op}.into(body, root, c, ""))
	}
	for _, key := range c.Refused {
		body = value.Without(body, []string{key})
	}
	return body
}

// ChangedFields lists the API's names of what an update changes, for a field mask.
func ChangedFields(root api.Attribute, c Change) (names []string) {
	for _, m := range root.Members {
		if isChanged(root, m, c.of(m)) {
			names = append(names, strings.Join(m.Key(api.Update), "."))
		}
	}
	return names
}

// Sent returns what a request that takes the whole of a top-level attribute sends for it.
func Sent(m api.Attribute, c Change) (sent any, ok bool) {
	if c = c.of(m); value.IsSet(c.Planned) {
		return Encode(m, c.Planned, api.Whole), true
	}
	return update{}.member(m, c)
}

// HasNextClearMethod reports whether the change removes something, and its next attempt would ask for that differently.
func HasNextClearMethod(a api.Attribute, c Change) bool {
	return slices.ContainsFunc(a.Members, func(m api.Attribute) bool {
		switch c := c.of(m); {
		case c.Prior == nil || m.OnChange != api.Send || m.Flag == api.Computed:
			return false
		case c.Planned == nil:
			return c.Attempt+1 < len(m.Clear)
		case m.Type == api.Object:
			return HasNextClearMethod(m, c)
		default:
			planned := Encode(m, c.Planned, api.Whole)
			return c.Attempt == 0 && !m.Merges &&
				!value.Equal(planned, withRemovals(planned, Encode(m, c.Prior, api.Whole)))
		}
	})
}

type update struct {
	// merges: null removes a key at any depth.
	merges bool
}

func (u update) object(a api.Attribute, c Change, whole bool) value.Object {
	body := value.Object{}
	for _, m := range a.Members {
		m.InEveryUpdate = m.InEveryUpdate || slices.Contains(c.Needed, m.Name)
		if !m.InEveryUpdate && !isChanged(a, m, c.of(m)) && !(whole && isSent(a, m, api.Update)) {
			continue
		}
		if sent, ok := u.member(m, c.of(m)); ok || m.NullWhenUnset && m.InEveryUpdate && !m.Sensitive {
			body = value.With(body, m.Key(api.Update), sent)
		}
	}
	return body
}

func (u update) member(m api.Attribute, c Change) (sent any, ok bool) {
	switch {
	case c.Planned == nil && c.Prior != nil &&
		(m.Flag == api.Optional || m.Flag == api.OptionalComputed && m.Clear != nil):
		return u.removal(m, c)
	case m.Flag == api.Computed || !value.IsSet(c.Planned):
		// The server's own value goes back, where leaving it out would lose it or be refused.
		if c.Planned == nil && !m.InEveryUpdate {
			return nil, false
		}
		onServer, _ := Decode(m, c.OnServer)
		if onServer == nil || HoldsMask(m, onServer) || m.Sensitive && value.IsBlank(onServer) {
			// An import may have stored the mask itself.
			if value.Equal(onServer, c.Prior) {
				return nil, false
			}
			onServer = c.Prior
		}
		return Encode(m, onServer, api.Update), onServer != nil
	case m.Type == api.Object:
		return u.object(m, c, true), true
	case u.merges || m.Merges || c.Attempt > 0:
		return withRemovals(Encode(m, c.Planned, api.Update), Encode(m, c.Prior, api.Update)), true
	}
	return Encode(m, c.Planned, api.Update), true
}

func (u update) removal(m api.Attribute, c Change) (sent any, ok bool) {
	way := "null"
	if len(m.Clear) > 0 {
		way = m.Clear[min(c.Attempt, len(m.Clear)-1)]
	}
	switch {
	case way == "omit" || way == "null":
		return nil, way == "null"
	case way == "default":
		parsed, _ := value.Parse([]byte(m.ClearWith))
		return parsed, true
	case m.Type == api.Object:
		return u.object(m, Change{Planned: value.Object{}, Prior: c.Prior, Attempt: c.Attempt}, true), true
	}
	prior := Encode(m, c.Prior, api.Update)
	if m.Merges {
		return withRemovals(zeroOf(prior), prior), true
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
	object = maps.Clone(object)
	for key, before := range value.Members(prior) {
		object[key] = withRemovals(object[key], before)
	}
	return object
}

// Cleared is what a plan shows for a value that is cleared and that the server fills in. It is known
// only for a switch or a number for which the update sends a value.
func Cleared(a api.Attribute, prior any) any {
	isScalar := a.Type == api.Boolean || a.Type == api.Integer || a.Type == api.Number
	if !isScalar || len(a.Clear) == 0 || a.Clear[0] != "empty" {
		return value.Unknown
	}
	return zeroOf(prior)
}
