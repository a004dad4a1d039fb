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
	shown, _ := Decode(root, c.OnServer)
	k := keeper{op: op}
	for _, m := range root.Members {
		inner := Change{
			Planned: value.At(planned, m.Name), Prior: value.At(c.Prior, m.Name), OnServer: value.At(shown, m.Name),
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

// within takes a change whose OnServer is decoded. A patch merges objects, but replaces a list and all in it.
func (k *keeper) within(a api.Attribute, c Change, path string, isReplaced bool) any {
	switch {
	case a.Type == api.Object && !a.IsUnion && value.IsSet(c.Planned):
		kept := c.Planned
		for _, m := range a.Members {
			inner := Change{
				Planned: value.At(c.Planned, m.Name), Prior: value.At(c.Prior, m.Name),
				OnServer: value.At(c.OnServer, m.Name),
			}
			at := join(path, m.Wire)
			isUnset := inner.Planned == nil && inner.Prior == nil || inner.Planned == value.Unknown && !m.Sensitive
			isUnmanaged := isUnset && !value.IsZero(inner.OnServer)
			switch {
			case !isUnmanaged:
				kept = value.With(kept, []string{m.Name}, k.within(m, inner, at, isReplaced))
			case !isReplaced || !isSent(a, m, api.Update) || slices.Contains(k.op.ReadOnly, at):
			case HoldsMask(m, inner.OnServer):
				k.masks = append(k.masks, at)
			default:
				kept = value.With(kept, []string{m.Name}, inner.OnServer)
			}
		}
		return kept
	case (a.Type == api.List || a.Type == api.Set) && len(a.Members) > 0 && value.IsSet(c.Planned):
		planned, prior := slices.Clone(value.Elements(c.Planned)), value.Elements(c.Prior)
		onServer := value.Elements(c.OnServer)
		positions := Pair(a, prior, onServer)
		for i, j := range Pair(a, planned, prior) {
			// An edited element may be a new one in its place, which must not inherit from it.
			if j >= 0 && positions[j] >= 0 && !Differs(a.Element(), planned[i], prior[j]) {
				element := Change{Planned: planned[i], Prior: prior[j], OnServer: onServer[positions[j]]}
				planned[i] = k.within(a.Element(), element, path, true)
			}
		}
		return planned
	}
	return c.Planned
}
