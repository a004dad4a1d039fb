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
	Path   string
	Query  url.Values
	Header http.Header
	// Body is nil, or anything that encoding/json can write.
	Body any
	// MediaType chooses a form, and is JSON if empty.
	MediaType string
	// Repeatable lets the request be sent again when it is not known to have arrived.
	Repeatable bool
}

func (r *Request) encode() (body []byte, mediaType string, err error) {
	if r.Body == nil {
		return nil, "", nil
	}
	mediaType = strings.ToLower(cmp.Or(r.MediaType, "*"))
	switch {
	case strings.Contains(mediaType, "form-urlencoded"):
		form := url.Values{}
		flatten(form, "", r.Body)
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

// flatten repeats a key for a list of scalars, and writes anything deeper as a[b][0][c].
func flatten(form url.Values, key string, v any) {
	switch v := v.(type) {
	case value.Object:
		for name, member := range v {
			if key != "" {
				name = key + "[" + name + "]"
			}
			flatten(form, name, member)
		}
	case []any:
		if len(v) == 0 {
			form.Add(key, "")
		}
		for i, element := range v {
			if value.Members(element) != nil || value.Elements(element) != nil {
				flatten(form, fmt.Sprintf("%s[%d]", key, i), element)
			} else {
				flatten(form, key, element)
			}
		}
	default:
		form.Add(key, value.Text(v))
	}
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
