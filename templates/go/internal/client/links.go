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

var escapeOrNotInQuery = regexp.MustCompile(`%[[:xdigit:]]{2}|[^!-~]|["%<>\\^{|}\x60]`)

// linkTo returns the target that the Link header gives for a relation, or "".
func linkTo(header http.Header, relation string) string {
	for _, link := range linkValue.FindAllStringSubmatch(strings.Join(header.Values("Link"), ","), -1) {
		rel := linkRel.FindStringSubmatch(link[2])
		if rel != nil && slices.Contains(strings.Fields(strings.ToLower(rel[1]+rel[2])), relation) {
			return link[1]
		}
	}
	return ""
}

// LinkIn returns the URL that a value in the body is, or has as its href, or nil.
func (r *Response) LinkIn(v any) *url.URL {
	return r.Link(referenceIn(v))
}

func referenceIn(v any) string {
	if href := value.At(v, "href"); href != nil {
		v = href
	}
	text, _ := v.(string)
	for _, start := range []string{"http://", "https://", "/", "?"} {
		if strings.HasPrefix(text, start) {
			return text
		}
	}
	return ""
}

// Link resolves a reference that the response holds, or returns nil.
func (r *Response) Link(reference string) *url.URL {
	target, err := r.URL.Parse(reference)
	if err != nil || reference == "" {
		return nil
	}
	// APIs echo a filter as it was typed. The rest keeps its spelling and order, which may be signed.
	target.RawQuery = escapeOrNotInQuery.ReplaceAllStringFunc(target.RawQuery, func(found string) string {
		if len(found) > 1 && found[0] == '%' {
			return found
		}
		return Escape(found)
	})
	return target
}
