package plugin

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/property"
	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"providergen.invalid/terraform/internal/api"
	"providergen.invalid/terraform/internal/value"
	"providergen.invalid/terraform/internal/wire"
)

// Diff makes no call. It leaves the plan's warnings and refusals to Update, which a preview calls
// too, since a refresh also asks for a diff and must not fail on drift.
func (s *server) Diff(_ context.Context, req *rpc.DiffRequest) (*rpc.DiffResponse, error) {
	var in unmarshaler
	inputs, oldInputs, olds := in.object(req.News), in.object(req.OldInputs), in.object(req.Olds)
	r, err := s.resource(req.Urn, req.Type)
	if err = errors.Join(err, in.err); err != nil {
		return nil, err
	}
	prior := r.open(req.Id, olds, oldInputs)
	s.operation.Load().keep(r, prior)
	config, err := r.wanted(inputs, prior, oldInputs, req.IgnoreChanges)
	if err != nil {
		return nil, err
	}
	prior.state = r.managed(prior, config, oldInputs)
	plan := r.Plan(config, prior.state, prior.Memory)
	s.warn(req.Urn, plan.UnreadFiles)
	// No Update follows a replacement, which may begin with a delete.
	if len(plan.Replace) > 0 && len(plan.Errors) > 0 {
		return nil, errors.New(strings.Join(each(plan.Errors, message), "\n"))
	}
	resp := &rpc.DiffResponse{Changes: rpc.DiffResponse_DIFF_NONE, HasDetailedDiff: true}
	// Pulumi reads this whenever it replaces, also where an option such as replaceOnChanges is the reason.
	resp.DeleteBeforeReplace = r.KeepsItsName(config, prior.state)
	// No path is named for this, since the SDKs could turn it into a replacement.
	if r.gainsSecret(inputs, oldInputs) {
		resp.Changes = rpc.DiffResponse_DIFF_SOME
	}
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
	for _, path := range plan.Clear {
		d.add(keyPath(r.root.names(path)), rpc.PropertyDiff_DELETE)
	}
	for _, path := range plan.Replace {
		if names := r.root.names(path); !d.replaces(keyPath(names)) {
			d.add(keyPath(names), rpc.PropertyDiff_UPDATE)
		}
	}
	if d.isChanged || prior.IsPartial {
		resp.Changes = rpc.DiffResponse_DIFF_SOME
	}
	resp.DetailedDiff, resp.Diffs = d.found, slices.Sorted(maps.Keys(d.shown))
	resp.Replaces = slices.Compact(resp.Replaces)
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
				d.compare(m, value.At(config, name), value.At(planned, name), value.At(prior, name),
					at.AppendKey(m.Name))
			}
		}
	case p.of.Type == api.Map && !p.of.Sensitive:
		for _, key := range slices.Concat(value.Keys(planned), value.Keys(prior)) {
			d.compare(p.element(), value.At(config, key), value.At(planned, key), value.At(prior, key),
				at.AppendKey(key))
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
