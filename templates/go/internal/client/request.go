package client

import (
	"cmp"
	"encoding/json"
	"fmt"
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
	// Styles says how the query or a form writes a field that holds several values. AddField lists them.
	Styles map[string]string
	// Repeatable lets the request be sent again when it is not known to have arrived.
	Repeatable bool
	// SkipsBody leaves the body of a successful answer unread.
	SkipsBody bool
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
	target.RawQuery = joinQuery(endpoint.RawQuery, target.RawQuery, encodeFields(r.Query, r.Styles))
	return target, nil
}

func (r *Request) encode() (*payload, error) {
	if r.Body == nil {
		return &payload{}, nil
	}
	mediaType := strings.ToLower(cmp.Or(r.MediaType, "*/*"))
	file, isFile := soleFile(r.Body)
	switch {
	case strings.Contains(mediaType, "form-urlencoded"):
		return &payload{mediaType: r.MediaType, rest: encodeForm(value.Members(r.Body), r.Styles)}, nil
	case strings.HasPrefix(mediaType, "multipart/"):
		return encodeMultipart(value.Members(r.Body), r.Styles)
	case isFile:
		whole := &payload{mediaType: r.MediaType}
		if strings.Contains(mediaType, "*") {
			whole.mediaType = file.mediaType()
		}
		whole.addFile(file)
		return whole, nil
	case strings.Contains(mediaType, "*"):
		mediaType = "application/json"
	case strings.Contains(mediaType, "json"):
		mediaType = r.MediaType
	default:
		return nil, fmt.Errorf("cannot write a body of type %s", r.MediaType)
	}
	text, err := json.Marshal(r.Body)
	return &payload{mediaType: mediaType, rest: text}, err
}

// soleFile finds the file in a body that holds nothing else.
func soleFile(body any) (File, bool) {
	if names := value.Keys(body); len(names) == 1 {
		body = value.At(body, names[0])
	}
	file, isFile := body.(File)
	return file, isFile
}

func joinQuery(queries ...string) string {
	return strings.Join(slices.DeleteFunc(queries, func(q string) bool { return q == "" }), "&")
}
