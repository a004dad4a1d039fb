package engine

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"providergen.invalid/terraform/internal/api"
	"providergen.invalid/terraform/internal/client"
	"providergen.invalid/terraform/internal/value"
	"providergen.invalid/terraform/internal/wire"
)

// changes reports whether op, the update or one of the further ones, is what changes a top-level attribute.
func (c caller) changes(op *api.Operation, name string) bool {
	return op.Changes(name) || op == c.Update && !c.isTakenElsewhere(name)
}

func (c caller) isTakenElsewhere(name string) bool {
	return slices.ContainsFunc(c.Updates, func(op *api.Operation) bool { return op.Changes(name) })
}

func (c caller) isNamedByAnUpdate(name string) bool {
	return c.isTakenElsewhere(name) || c.Update != nil && c.Update.Changes(name)
}

// needs reports whether the change touches anything that op sends.
func (c caller) needs(op *api.Operation, change wire.Change) bool {
	differs := func(path string) bool {
		a := c.Attribute(path)
		return a.OnChange == api.Send &&
			wire.Differs(a, value.AtPath(change.Planned, path), value.AtPath(change.Prior, path))
	}
	if op != c.Update {
		return slices.ContainsFunc(slices.Collect(maps.Keys(op.Takes)), differs)
	}
	for _, a := range c.Attributes {
		if c.isTakenElsewhere(a.Name) {
			change.Prior = value.With(change.Prior, []string{a.Name}, value.At(change.Planned, a.Name))
		}
	}
	return wire.NeedsUpdate(c.Root(), change) || slices.ContainsFunc(op.Arguments, func(argument api.Argument) bool {
		return argument.In != "path" && argument.Attribute != "" && differs(argument.Attribute)
	})
}

// send makes the call once, on top of what a read has just shown. It returns no response if the
// server holds the planned values already.
func (u *updating) send(
	ctx context.Context, op *api.Operation, change wire.Change, now remoteObject,
) (*client.Response, error) {
	c := u.caller
	change.OnServer = now.wire
	var masks []string
	if op == c.Update && !op.SendBack {
		change.Planned, masks = wire.KeepUnmanaged(c.Root(), op, change)
	}
	var body any
	switch {
	case op != c.Update:
		body = c.partOf(op, change)
	case op.Encoding == "json_patch":
		steps := wire.Patch(c.Root(), op, change)
		if len(steps) == 0 {
			return nil, nil
		}
		body = steps
	default:
		body = c.withMarks(wire.UpdateBody(c.Root(), op, change))
	}
	if masks = append(masks, wire.Hidden(body)...); len(masks) > 0 {
		return nil, fmt.Errorf("nothing was sent. The API shows only a mask of %s, which this update would overwrite "+
			"or erase. Put its real value in the configuration.\n\nIf the API keeps a secret that an update leaves "+
			"out, `read_only: [%s]` in providergen's config says so",
			strings.Join(masks, " and "), strings.Join(masks, ", "))
	}
	isConditional := c.isConditional(op, now)
	op, body, err := c.withListParts(op, change, body)
	if err != nil {
		return nil, err
	}
	// The path has the old identity, and any other parameter its new value.
	values := change.Planned
	for _, argument := range op.Arguments {
		if argument.In == "path" && argument.Attribute != "" {
			values = value.WithPathsOf(change.Prior, values, argument.Attribute)
		}
	}
	if mask := op.FieldMask; mask.Name != "" {
		masked := *op
		changed := api.Argument{Name: mask.Name, In: mask.Location, Values: wire.ChangedFields(c.Root(), change)}
		if !mask.IsArray {
			changed.Value, changed.Values = strings.Join(changed.Values, ","), nil
		}
		masked.Arguments = append(slices.Clip(op.Arguments), changed)
		op = &masked
	}
	r, err := c.request(ctx, api.Update, op, wire.Fill(c.Root(), values, now.decoded, change.Prior), body)
	if err != nil {
		return nil, err
	}
	if isConditional {
		ifMatch(op, r, now)
	}
	return c.client.Finishing(graceAfterCancel).Do(ctx, r)
}

// isConditional reports whether an update quotes the version of the read. A tag is that of its own URL.
func (c caller) isConditional(op *api.Operation, now remoteObject) bool {
	isAtObject := op == c.Update && !op.SendsArray() || c.Read != nil && op.Path == c.Read.Path
	return (isAtObject || op.IfMatch) && etagOf(op, now) != "" && !c.result.Memory.IgnoresETag
}

// ifMatch makes a request conditional on the version that has just been read.
func ifMatch(op *api.Operation, r *client.Request, now remoteObject) {
	if tag := etagOf(op, now); tag != "" && r.Header.Get("If-Match") == "" {
		r.Header.Set("If-Match", tag)
	}
}

// etagOf is empty if the call has no version to quote.
func etagOf(op *api.Operation, now remoteObject) string {
	var tag string
	if now.response != nil {
		tag = now.response.Header.Get("ETag")
	}
	if op.IfMatch {
		return cmp.Or(tag, value.Text(value.Named(now.wire, "etag")), "*")
	}
	// A weak tag never matches.
	if strings.HasPrefix(tag, "W/") {
		return ""
	}
	return tag
}

// partOf is the body of one of the further updates.
func (c caller) partOf(op *api.Operation, change wire.Change) (body any) {
	for name, key := range op.Takes {
		// Only a PUT would lose what it is not sent.
		if value.At(change.Planned, name) == value.Unknown && op.Method != http.MethodPut {
			continue
		}
		sent, ok := wire.Sent(c.Attribute(name), change)
		if ok && key == "" {
			return sent
		} else if ok {
			body = value.With(body, []string{key}, sent)
		}
	}
	return body
}
