package client

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"mime/multipart"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"providergen.invalid/terraform/internal/value"
)

// Request is one call.
type Request struct {
	Method string
	// Path is below the endpoint, and escaped already.
	Path string
	// Server is empty, unless the operation has one of its own.
	Server string
	Query  url.Values
	Header http.Header
	// Body is nil, or anything that encoding/json can write.
	Body any
	// MediaType chooses a form, and is JSON if empty.
	MediaType string
	// Styles says how a form writes a field that holds several values.
	Styles map[string]string
	// Repeatable lets the request be sent again when it is not known to have arrived.
	Repeatable bool
}

// URL is where a request goes.
func (c *Client) URL(r *Request) (*url.URL, error) {
	endpoint, err := c.base(r.Server)
	if err != nil {
		return nil, err
	}
	base := *endpoint
	base.RawQuery = ""
	target, err := url.Parse(base.String() + r.Path)
	if err != nil || !SameOrigin(endpoint, target) {
		return nil, fmt.Errorf("%q is not a path below the endpoint", c.Redact(r.Path))
	}
	target.RawQuery = joinQuery(endpoint.RawQuery, target.RawQuery, r.Query.Encode())
	return target, nil
}

func (r *Request) encode() (body []byte, mediaType string, err error) {
	if r.Body == nil {
		return nil, "", nil
	}
	mediaType = strings.ToLower(cmp.Or(r.MediaType, "*"))
	switch {
	case strings.Contains(mediaType, "form-urlencoded"):
		form := url.Values{}
		for name, field := range value.Members(r.Body) {
			AddField(form, name, field, r.Styles[name])
		}
		return []byte(form.Encode()), r.MediaType, nil
	case strings.HasPrefix(mediaType, "multipart/"):
		return parts(value.Members(r.Body))
	case strings.Contains(mediaType, "*"):
		mediaType = "application/json"
	case strings.Contains(mediaType, "json"):
		mediaType = r.MediaType
	default:
		return nil, "", fmt.Errorf("cannot write a body of type %s", r.MediaType)
	}
	body, err = json.Marshal(r.Body)
	return body, mediaType, err
}

// AddField writes a value into a query or a form. A style is "brackets", as in a[0]=x and a[b]=y;
// "flat", which gives each member a key of its own; or a separator, as in a=x,y. With no style, a list of
// scalars repeats its key and anything deeper has brackets.
func AddField(form url.Values, key string, v any, style string) {
	isJoined := style != "" && style != "brackets" && style != "flat"
	switch v := v.(type) {
	case value.Object:
		if isJoined {
			form.Add(key, Joined(v, style))
			return
		}
		for name, member := range v {
			if style != "flat" {
				name = key + "[" + name + "]"
			}
			AddField(form, name, member, style)
		}
	case []any:
		if isJoined || len(v) == 0 {
			form.Add(key, Joined(v, style))
			return
		}
		for i, element := range v {
			if style == "brackets" || value.Members(element) != nil || value.Elements(element) != nil {
				AddField(form, fmt.Sprintf("%s[%d]", key, i), element, style)
			} else {
				AddField(form, key, element, style)
			}
		}
	default:
		form.Add(key, value.Text(v))
	}
}

// Joined is a scalar's text, or a list's elements or an object's keys and values between separators.
func Joined(v any, separator string) string {
	if value.Members(v) == nil && value.Elements(v) == nil {
		return value.Text(v)
	}
	var texts []string
	for _, element := range value.Elements(v) {
		texts = append(texts, value.Text(element))
	}
	for _, key := range value.Keys(v) {
		texts = append(texts, key, value.Text(value.At(v, key)))
	}
	return strings.Join(texts, separator)
}

func parts(fields value.Object) ([]byte, string, error) {
	var body bytes.Buffer
	writer := multipart.NewWriter(&body)
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		elements, ok := fields[name].([]any)
		if !ok {
			elements = []any{fields[name]}
		}
		for _, element := range elements {
			if err := writer.WriteField(name, value.Text(element)); err != nil {
				return nil, "", err
			}
		}
	}
	err := writer.Close()
	return body.Bytes(), writer.FormDataContentType(), err
}

func joinQuery(queries ...string) string {
	return strings.Join(slices.DeleteFunc(queries, func(q string) bool { return q == "" }), "&")
}
