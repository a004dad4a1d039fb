package wire

import (
	"slices"

	"providergen.invalid/terraform/internal/api"
	"providergen.invalid/terraform/internal/value"
)

// KeepUnmanaged completes the objects and lists that an update sends whole, with the members that the
// server has and the configuration never had. It also returns the paths of those that are only masks.
func KeepUnmanaged(root api.Attribute, op *api.Operation, c Change) (planned any, masks []string) {
	planned = c.Planned
	shown, _ := Decode(root, c.Held)
	k := keeper{op: op}
	for _, m := range root.Members {
		inner := Change{
			Planned: value.At(planned, m.Name), Prior: value.At(c.Prior, m.Name), Held: value.At(shown, m.Name),
		}
		if isChanged(root, m, inner) && value.IsSet(inner.Planned) && inner.Prior != nil {
			planned = value.With(planned, []string{m.Name}, k.within(m, inner, m.Wire, op.Encoding == "json"))
		}
	}
	return planned, k.masks
}

type keeper struct {
	op    *api.Operation
	masks []string
}

// within takes a change whose Held is decoded. A patch merges objects, but replaces a list and all in it.
func (k *keeper) within(a api.Attribute, c Change, path string, isReplaced bool) any {
	switch {
	case a.Type == api.Object && !a.IsUnion && value.IsSet(c.Planned):
		kept := c.Planned
		for _, m := range a.Members {
			inner := Change{
				Planned: value.At(c.Planned, m.Name), Prior: value.At(c.Prior, m.Name), Held: value.At(c.Held, m.Name),
			}
			at := join(path, m.Wire)
			isUnset := inner.Planned == nil && inner.Prior == nil || inner.Planned == value.Unknown && !m.Sensitive
			isUnmanaged := isUnset && !value.IsZero(inner.Held)
			switch {
			case !isUnmanaged:
				kept = value.With(kept, []string{m.Name}, k.within(m, inner, at, isReplaced))
			case !isReplaced || !isSent(a, m, api.Update) || slices.Contains(k.op.ReadOnly, at):
			case HoldsMask(m, inner.Held):
				k.masks = append(k.masks, at)
			default:
				kept = value.With(kept, []string{m.Name}, inner.Held)
			}
		}
		return kept
	case (a.Type == api.List || a.Type == api.Set) && len(a.Members) > 0 && value.IsSet(c.Planned):
		planned, prior, held := slices.Clone(value.Elements(c.Planned)), value.Elements(c.Prior), value.Elements(c.Held)
		onServer := Pair(a, prior, held)
		for i, j := range Pair(a, planned, prior) {
			// An edited element may be a new one in its place, which must not inherit from it.
			if j >= 0 && onServer[j] >= 0 && !Differs(a.Element(), planned[i], prior[j]) {
				element := Change{Planned: planned[i], Prior: prior[j], Held: held[onServer[j]]}
				planned[i] = k.within(a.Element(), element, path, true)
			}
		}
		return planned
	}
	return c.Planned
}
