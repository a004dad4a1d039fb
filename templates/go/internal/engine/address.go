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
	return wire.Encode(c.Attribute(argument.Attribute), value.AtPath(values, argument.Attribute), api.Whole)
}

// addressed fills an operation's parameters.
func (c caller) addressed(op *api.Operation, values any) (*client.Request, error) {
	op = c.byIdentifier(op)
	// Specs tell operations on one path apart with a fragment.
	path, _, _ := strings.Cut(op.Path, "#")
	r := &client.Request{
		Method: op.Method, Server: op.Server, MediaType: op.MediaType, Styles: op.Styles,
		Query: url.Values{}, Header: http.Header{},
	}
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
		attribute, style := c.Attribute(argument.Attribute), op.Styles[argument.Name]
		switch {
		case argument.In == "path":
			placeholder := "{" + argument.Name + "}"
			text, isSafe := inPath(argument.Name, v, op.Styles[placeholder], attribute.KeepSlashes)
			if !isSafe {
				return nil, fmt.Errorf(`%s is needed for the path %s, and cannot be empty, "." or ".."`,
					argument.Attribute, op.Path)
			}
			path = strings.ReplaceAll(path, placeholder, text)
		case v == nil || argument.In == "body" || value.Elements(v) != nil && value.IsBlank(v):
		case argument.In == "query" && style == "" && attribute.Type == api.JSON:
			r.Query.Set(argument.Name, value.Text(v))
		case argument.In == "query":
			client.AddField(r.Query, argument.Name, v, style)
		case argument.In == "cookie":
			client.AddCookie(r.Header, argument.Name, strings.Join(client.Texts(v), ","))
		default:
			r.Header.Set(argument.Name, strings.Join(client.Texts(v), ","))
		}
	}
	if strings.Contains(path, "{") {
		return nil, fmt.Errorf("no attribute fills a parameter of %s; "+
			"name one under aliases in providergen's config", op.Path)
	}
	r.Path = path
	return r, nil
}

// inPath expands a path's parameter as RFC 6570 does. The style is simple, label or matrix, with a "*" after
// it if it is exploded. A value is not safe if it would make the path that of another object.
func inPath(name string, v any, style string, keepsSlashes bool) (text string, isSafe bool) {
	texts := client.Texts(v)
	for i, element := range texts {
		segments, escape := []string{element}, client.Escape
		if keepsSlashes {
			segments, escape = strings.Split(strings.Trim(element, "/"), "/"), url.PathEscape
		}
		for j, segment := range segments {
			if segment == "" || segment == "." || segment == ".." {
				return "", false
			}
			segments[j] = escape(segment)
		}
		texts[i] = strings.Join(segments, "/")
	}
	style, isExploded := strings.CutSuffix(style, "*")
	key := client.Escape(name) + "="
	if isExploded && value.Members(v) != nil {
		var members []string
		for pair := range slices.Chunk(texts, 2) {
			members = append(members, pair[0]+"="+pair[1])
		}
		texts, key = members, ""
	}
	prefix, separator := map[string]string{"label": ".", "matrix": ";" + key}[style], ","
	if isExploded && prefix != "" {
		separator = prefix
	}
	return prefix + strings.Join(texts, separator), len(texts) > 0
}
