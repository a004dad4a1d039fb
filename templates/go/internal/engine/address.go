package engine

import (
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
