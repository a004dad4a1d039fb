package plugin

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/property"
	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"providergen.invalid/terraform/internal/api"
	"providergen.invalid/terraform/internal/value"
	"providergen.invalid/terraform/internal/wire"
)

// Diff makes no call. It leaves the plan's warnings and refusals to Update, which a preview calls
// too, since a refresh also asks for a diff and must not fail on drift.
func (s *server) Diff(_ context.Context, req *rpc.DiffRequest) (*rpc.DiffResponse, error) {
	r, err := s.resource(req.Urn, req.Type)
	if err != nil {
		return nil, err
	}
	oldInputs := fromProto(req.OldInputs)
	prior := r.open(req.Id, fromProto(req.Olds), oldInputs)
	config, err := r.wanted(fromProto(req.News), prior, oldInputs, req.IgnoreChanges)
	if err != nil {
		return nil, err
	}
	plan := r.Plan(config, prior.state, prior.Memory)
	resp := &rpc.DiffResponse{Changes: rpc.DiffResponse_DIFF_NONE, HasDetailedDiff: true}
	if plan.IsEmpty {
		return resp, nil
	}
	d := differ{found: map[string]*rpc.PropertyDiff{}, shown: map[string]bool{}}
	for _, path := range plan.Replace {
		names := r.root.names(path)
		d.replacing = append(d.replacing, keyPath(names).AsGlob())
		resp.Replaces = append(resp.Replaces, names[0])
	}
	d.compare(r.root, config, r.Propose(config, prior.state, prior.Memory), prior.state, property.Path{})
	for _, name := range plan.Clear {
		d.add(keyPath(r.root.names([]string{name})), rpc.PropertyDiff_DELETE)
	}
	for _, path := range plan.Replace {
		if names := r.root.names(path); !d.replaces(keyPath(names)) {
			d.add(keyPath(names), rpc.PropertyDiff_UPDATE)
		}
	}
	if d.isChanged || prior.IsPartial {
		resp.Changes = rpc.DiffResponse_DIFF_SOME
	}
	resp.DetailedDiff, resp.Diffs, resp.Replaces = d.found, slices.Sorted(maps.Keys(d.shown)), slices.Compact(resp.Replaces)
	resp.DeleteBeforeReplace = len(plan.Replace) > 0 && r.KeepsItsName(config, prior.state)
	return resp, nil
}

// differ names the places at which the engine's plan differs from the prior state.
type differ struct {
	replacing []property.Glob
	replaced  []property.Path
	found     map[string]*rpc.PropertyDiff
	// shown holds the top-level properties of found.
	shown     map[string]bool
	isChanged bool
}

func (d *differ) compare(p prop, config, planned, prior any, at property.Path) {
	if value.IsKnown(config) && !wire.Differs(p.of, planned, prior) {
		return
	}
	d.isChanged = true
	wanted, plans, before := value.Elements(config), value.Elements(planned), value.Elements(prior)
	switch {
	case p.of.OnChange == api.Replace && !d.isReplacing(at):
		// The engine takes this change in place, and the SDKs would turn its path into a replacement.
	case prior == nil:
		d.add(at, rpc.PropertyDiff_ADD)
	case planned == nil:
		d.add(at, rpc.PropertyDiff_DELETE)
	case planned == value.Unknown:
		d.add(at, rpc.PropertyDiff_UPDATE)
	case p.of.Type == api.Object:
		for _, m := range p.Members {
			if name := m.Attribute; m.Name != "" {
				d.compare(m, value.At(config, name), value.At(planned, name), value.At(prior, name), at.AppendKey(m.Name))
			}
		}
	case p.of.Type == api.Map && !p.of.Sensitive:
		for _, key := range slices.Concat(value.Keys(planned), value.Keys(prior)) {
			d.compare(p.element(), value.At(config, key), value.At(planned, key), value.At(prior, key), at.AppendKey(key))
		}
	case p.of.Type == api.List && len(wanted) == len(before):
		for i := range wanted {
			d.compare(p.element(), wanted[i], plans[i], before[i], at.AppendIndex(i))
		}
	default:
		d.add(at, rpc.PropertyDiff_UPDATE)
	}
}

func (d *differ) isReplacing(at property.Path) bool {
	return slices.ContainsFunc(d.replacing, func(above property.Glob) bool { return above.Matches(at) })
}

// replaces reports whether a replacement has been noted at the path or below it.
func (d *differ) replaces(at property.Path) bool {
	return slices.ContainsFunc(d.replaced, at.AsGlob().Matches)
}

func (d *differ) add(at property.Path, kind rpc.PropertyDiff_Kind) {
	if d.isChanged = true; d.isReplacing(at) {
		d.replaced = append(d.replaced, at)
		kind = map[rpc.PropertyDiff_Kind]rpc.PropertyDiff_Kind{
			rpc.PropertyDiff_ADD:    rpc.PropertyDiff_ADD_REPLACE,
			rpc.PropertyDiff_DELETE: rpc.PropertyDiff_DELETE_REPLACE,
			rpc.PropertyDiff_UPDATE: rpc.PropertyDiff_UPDATE_REPLACE,
		}[kind]
	}
	d.found[pathText(at)] = &rpc.PropertyDiff{Kind: kind, InputDiff: true}
	d.shown[slices.Collect(at.Segments)[0].(property.KeySegment).Key()] = true
}

func keyPath(names []string) (at property.Path) {
	for _, name := range names {
		at = at.AppendKey(name)
	}
	return at
}

// wanted converts the new inputs, with the state's own value at each path that is to be ignored.
func (r resource) wanted(inputs any, prior stored, oldInputs any, ignored []string) (any, error) {
	inputs = revealed(inputs)
	for _, text := range ignored {
		var path property.Glob
		if err := path.UnmarshalText([]byte(text)); err != nil {
			return nil, fmt.Errorf("ignoreChanges has %q, which is not a property path: %w", text, err)
		}
		inputs = restored(inputs, r.root.inputs(prior.state, revealed(oldInputs)), slices.Collect(path.Segments))
	}
	config, _ := r.root.config(inputs)
	return config, nil
}

// restored returns v with what old has at the path. A path that leads through a value which either lacks changes nothing.
func restored(v, old any, path []property.GlobSegment) any {
	if len(path) == 0 {
		return old
	}
	isAny := path[0] == property.Splat
	if value.Members(v) != nil && value.Members(old) != nil {
		for _, key := range slices.Concat(value.Keys(v), value.Keys(old)) {
			if step, ok := path[0].(property.KeySegment); isAny || ok && step.Key() == key {
				v = value.With(v, []string{key}, restored(value.At(v, key), value.At(old, key), path[1:]))
			}
		}
		return v
	}
	elements, before := slices.Clone(value.Elements(v)), value.Elements(old)
	if elements == nil || before == nil {
		return v
	}
	if isAny && len(path) == 1 {
		return old
	}
	for i := range min(len(elements), len(before)) {
		if step, ok := path[0].(property.IndexSegment); isAny || ok && step.Index() == i {
			elements[i] = restored(elements[i], before[i], path[1:])
		}
	}
	return elements
}
