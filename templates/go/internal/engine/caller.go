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
	advice
}

func (c caller) warn(summary, format string, values ...any) {
	warning := Diagnostic{Summary: summary, Detail: c.client.Redact(fmt.Sprintf(format, values...))}
	if !slices.Contains(c.result.Warnings, warning) {
		c.result.Warnings = append(c.result.Warnings, warning)
	}
}

// request puts a body, which is nil for none, in its envelope.
func (c caller) request(ctx context.Context, step api.Step, op *api.Operation, values, body any) (*client.Request, error) {
	r, err := c.addressed(op, values)
	if err != nil {
		return nil, err
	}
	r.Repeatable = step != api.Create
	if body != nil && op.Encoding != "" && (op.Encoding != "other" || !value.IsBlank(body)) {
		r.Body = wire.Wrap(body, op.RequestEnvelope)
	}
	for _, argument := range op.Arguments {
		if v := c.argument(argument, values); argument.In == "body" && value.IsSet(v) && argument.Name == "" {
			r.Body = v
		} else if argument.In == "body" && value.IsSet(v) {
			r.Body = value.With(r.Body, []string{argument.Name}, v)
		}
	}
	if op.Encoding != "json_patch" {
		constants, _ := value.Parse([]byte(op.Fields))
		for _, path := range value.Keys(constants) {
			r.Body = value.With(r.Body, value.Steps(path), value.At(constants, path))
		}
	}
	if r.Body == nil && op.Encoding != "" && op.Encoding != "other" {
		r.Body = value.Object{}
	}
	if op.ArrayBody {
		r.Body = []any{r.Body}
	}
	if c.Hooks.Request != nil {
		err = c.Hooks.Request(ctx, step, r)
	}
	return r, err
}

// argument is a parameter's value, in the form of the wire.
func (c caller) argument(argument api.Argument, values any) any {
	if argument.Values != nil {
		var elements []any
		for _, text := range argument.Values {
			elements = append(elements, text)
		}
		return elements
	}
	if argument.Attribute == "" {
		return argument.Value
	}
	return wire.Encode(c.Attribute(argument.Attribute), value.At(values, value.Steps(argument.Attribute)...), api.Whole)
}

// addressed fills an operation's parameters.
func (c caller) addressed(op *api.Operation, values any) (*client.Request, error) {
	// Specs tell operations on one path apart with a fragment.
	path, _, _ := strings.Cut(op.Path, "#")
	r := &client.Request{Method: op.Method, Server: op.Server, MediaType: op.MediaType, Styles: op.Styles, Query: url.Values{}, Header: http.Header{}}
	if op.Accept != "" {
		r.Header.Set("Accept", op.Accept)
	}
	for name, text := range op.Headers {
		r.Header.Set(name, text)
	}
	for name, text := range op.Parameters {
		if !slices.ContainsFunc(op.Arguments, func(a api.Argument) bool { return a.Name == name }) {
			r.Query.Set(name, text)
		}
	}
	for _, argument := range op.Arguments {
		v := c.argument(argument, values)
		text := client.Joined(v, ",")
		switch {
		case argument.In == "path":
			segments := []string{text}
			if c.Attribute(argument.Attribute).KeepSlashes {
				segments = strings.Split(strings.Trim(text, "/"), "/")
			}
			for i, segment := range segments {
				if segment == "" || segment == "." || segment == ".." {
					return nil, fmt.Errorf(`%s is needed for the path %s, and cannot be empty, "." or ".."`, argument.Attribute, op.Path)
				}
				segments[i] = url.PathEscape(segment)
			}
			path = strings.ReplaceAll(path, "{"+argument.Name+"}", strings.Join(segments, "/"))
		case v == nil || argument.In == "body" || value.Elements(v) != nil && value.IsBlank(v):
		case argument.In == "query" && op.Styles[argument.Name] == "" && c.Attribute(argument.Attribute).Type == api.JSON:
			r.Query.Set(argument.Name, value.Text(v))
		case argument.In == "query":
			client.AddField(r.Query, argument.Name, v, op.Styles[argument.Name])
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
