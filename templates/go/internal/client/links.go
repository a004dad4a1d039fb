package client

import (
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"providergen.invalid/terraform/internal/value"
)

// A target may hold commas and semicolons, and so may a quoted parameter.
var (
	linkValue = regexp.MustCompile(`<([^>]*)>((?:\s*;(?:"[^"]*"|[^,;"])*)*)`)
	linkRel   = regexp.MustCompile(`(?i)^(?:"[^"]*"|[^"])*?;\s*rel\s*=\s*(?:"([^"]*)"|([^\s;]+))`)
)

// linkTo returns the target that the Link header gives for a relation, or "".
func linkTo(header http.Header, relation string) string {
	for _, link := range linkValue.FindAllStringSubmatch(strings.Join(header.Values("Link"), ","), -1) {
		if rel := linkRel.FindStringSubmatch(link[2]); rel != nil && slices.Contains(strings.Fields(strings.ToLower(rel[1]+rel[2])), relation) {
			return link[1]
		}
	}
	return ""
}

// LinkIn returns the URL that a value in the body is, or has as its href, or nil.
func (r *Response) LinkIn(v any) *url.URL {
	if href := value.At(v, "href"); href != nil {
		v = href
	}
	text, _ := v.(string)
	if slices.ContainsFunc([]string{"http://", "https://", "/", "?"}, func(p string) bool { return strings.HasPrefix(text, p) }) {
		return r.Link(text)
	}
	return nil
}

// Link resolves a reference that the response holds, or returns nil.
func (r *Response) Link(reference string) *url.URL {
	target, err := r.URL.Parse(reference)
	if err != nil || reference == "" {
		return nil
	}
	return target
}
