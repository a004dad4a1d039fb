package engine

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"providergen.invalid/terraform/internal/api"
	"providergen.invalid/terraform/internal/client"
	"providergen.invalid/terraform/internal/value"
	"providergen.invalid/terraform/internal/wire"
)

// caller makes the calls of one step of one resource.
type caller struct {
	Resource
	client *client.Client
	result *Result
}

func (c caller) warn(summary, format string, values ...any) {
	c.result.Warnings = append(c.result.Warnings, Diagnostic{Summary: summary, Detail: fmt.Sprintf(format, values...)})
}

// remoteObject is the resource as the server has it.
type remoteObject struct {
	wire, decoded any
	response      *client.Response
}

func (c caller) request(ctx context.Context, step api.Step, op *api.Operation, values, body any) (*client.Request, error) {
	r, err := addressed(op, values)
	if err != nil {
		return nil, err
	}
	r.Repeatable = step != api.Create
	if op.Encoding != "" && (op.Encoding != "other" || !value.IsBlank(body)) {
		r.Body, r.MediaType = wire.Wrap(body, op.RequestEnvelope), op.MediaType
	}
	if c.Hooks.Request != nil {
		err = c.Hooks.Request(ctx, step, r)
	}
	return r, err
}

// addressed fills an operation's parameters.
func addressed(op *api.Operation, values any) (*client.Request, error) {
	// Specs tell operations on one path apart with a fragment.
	path, _, _ := strings.Cut(op.Path, "#")
	r := &client.Request{Method: op.Method, Query: url.Values{}, Header: http.Header{}}
	for _, argument := range op.Arguments {
		var v any = argument.Value
		if argument.Attribute != "" {
			v = value.At(values, value.Steps(argument.Attribute)...)
		}
		texts := []string{value.Text(v)}
		if list, ok := v.([]any); ok {
			texts = nil
			for _, element := range list {
				texts = append(texts, value.Text(element))
			}
		}
		text := strings.Join(texts, ",")
		switch {
		case argument.In == "path" && (v == value.Unknown || slices.Contains([]string{"", ".", ".."}, text)):
			return nil, fmt.Errorf(`%s is needed for the path %s, and cannot be empty, "." or ".."`, argument.Attribute, op.Path)
		case argument.In == "path":
			path = strings.ReplaceAll(path, "{"+argument.Name+"}", url.PathEscape(text))
		case !value.IsSet(v) || isInBody(argument):
		case argument.In == "query":
			r.Query[argument.Name] = texts
		case argument.In == "cookie":
			r.Header.Add("Cookie", (&http.Cookie{Name: argument.Name, Value: text}).String())
		default:
			r.Header.Set(argument.Name, text)
		}
	}
	if strings.Contains(path, "{") {
		return nil, fmt.Errorf("no attribute fills a parameter of %s; name one under aliases in providergen's config", op.Path)
	}
	r.Path = path
	return r, nil
}

// fetch reads the resource. If only a field's type is wrong, it returns the rest with the error.
func (c caller) fetch(ctx context.Context, values any) (remoteObject, error) {
	r, err := c.request(ctx, api.Read, c.Read, values, value.Object{})
	if err != nil {
		return remoteObject{}, err
	}
	var found remoteObject
	if c.Read.ReturnsList {
		found.wire, err = c.pick(ctx, r, values)
	} else {
		found, err = c.get(ctx, r)
	}
	if client.IsGone(err) {
		return remoteObject{}, fmt.Errorf("%w: %w", ErrGone, err)
	}
	if err != nil {
		return remoteObject{}, err
	}
	found.decoded, err = c.decode(ctx, c.Root(), found.wire)
	if c.isIn(c.States.Gone, found) {
		return remoteObject{}, fmt.Errorf("%w: %s is %q", ErrGone, c.States.Attribute, c.state(found))
	}
	return found, err
}

func (c caller) get(ctx context.Context, r *client.Request) (remoteObject, error) {
	resp, err := c.client.Do(ctx, r)
	if err != nil {
		return remoteObject{}, err
	}
	if resp.Malformed != nil {
		return remoteObject{}, resp.Malformed
	}
	object := value.At(resp.Body, c.Read.ResponseEnvelope...)
	if list := value.Elements(object); len(list) == 1 {
		object = list[0]
	}
	// To take this for an object with nothing in it would wipe the state.
	if value.Members(object) == nil && slices.ContainsFunc(c.Attributes, func(a api.Attribute) bool { return a.Carried(api.Read) }) {
		return remoteObject{}, fmt.Errorf("%s %s: the response does not hold the object that the spec describes", c.Read.Method, c.Read.Path)
	}
	return remoteObject{wire: value.Members(object), response: resp}, nil
}

// pick finds the resource in a list, by the part of its identity that is not in the request.
func (c caller) pick(ctx context.Context, r *client.Request, values any) (any, error) {
	keys := slices.DeleteFunc(slices.Clone(c.Identity), func(path string) bool {
		return !c.Attribute(path).Carried(api.Read) ||
			slices.ContainsFunc(c.Read.Arguments, func(a api.Argument) bool { return a.Attribute == path })
	})
	items, err := c.client.List(ctx, c.Read, r)
	if err != nil {
		return nil, err
	}
	items = slices.DeleteFunc(items, func(item any) bool {
		decoded, _ := wire.Decode(c.Root(), item)
		return slices.ContainsFunc(keys, func(path string) bool {
			ours, theirs := value.At(values, value.Steps(path)...), value.At(decoded, value.Steps(path)...)
			return theirs == nil || !value.Equal(ours, wire.Refresh(c.Attribute(path), ours, theirs))
		})
	})
	switch len(items) {
	case 0:
		return nil, ErrGone
	case 1:
		return items[0], nil
	}
	return nil, fmt.Errorf("%s %s lists %d objects that could be this one", c.Read.Method, c.Read.Path, len(items))
}

func (c caller) decode(ctx context.Context, a api.Attribute, object any) (any, error) {
	if members := value.Members(object); members != nil && c.Hooks.Response != nil {
		if err := c.Hooks.Response(ctx, members); err != nil {
			return nil, err
		}
	}
	return wire.Decode(a, object)
}

// reply decodes the answer to a create or an update, which specs describe less carefully than a
// read. A fault in it is left for the read to report.
func (c caller) reply(ctx context.Context, body any) any {
	for _, op := range []*api.Operation{c.Create, c.Read} {
		if op != nil && len(op.ResponseEnvelope) > 0 && value.Members(value.At(body, op.ResponseEnvelope...)) != nil {
			body = value.At(body, op.ResponseEnvelope...)
			break
		}
	}
	decoded, _ := c.decode(ctx, c.Root(), body)
	return decoded
}

// ifMatch makes a request conditional on the version that has just been read.
func ifMatch(op *api.Operation, r *client.Request, now remoteObject) {
	if !op.IfMatch || r.Header.Get("If-Match") != "" {
		return
	}
	tag := "*"
	for key, v := range value.Members(now.wire) {
		if value.Fold(key) == "etag" && !value.IsBlank(v) {
			tag = value.Text(v)
		}
	}
	if now.response != nil && now.response.Header.Get("ETag") != "" {
		tag = now.response.Header.Get("ETag")
	}
	r.Header.Set("If-Match", tag)
}
