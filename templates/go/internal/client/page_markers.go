package client

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"providergen.invalid/terraform/internal/api"
	"providergen.invalid/terraform/internal/value"
)

// page is one response of a list. The model names its markers, but seldom their place, so one is looked
// for at any depth. What is found that way may lead to another call or to an error. Only isLast ends a list.
type page struct {
	*Response
	items    []any
	paging   api.Paging
	envelope []string
}

func (p page) digest() [sha256.Size]byte {
	if len(p.items) == 0 {
		return sha256.Sum256(p.Text)
	}
	return sha256.Sum256([]byte(value.JSON(p.items)))
}

// more is true, false or nil.
func (p page) more() any {
	return value.Find(p.Body, p.paging.More...)
}

// isLast reports whether the page says that none follows, where that can only be about this list: at the
// model's path, beside the items, or beside the marker for the next page.
func (p page) isLast() bool {
	holders := objectsWith(p.Body, p.paging.Next)
	for depth := range p.envelope {
		holders = append(holders, value.At(p.Body, p.envelope[:depth]...))
	}
	for _, holder := range holders {
		if slices.ContainsFunc(p.paging.More, func(path string) bool { return value.Follow(holder, path) == false }) {
			return true
		}
	}
	return false
}

// objectsWith returns the objects at any depth, outside lists, that have one of the names.
func objectsWith(v any, names []string) (found []any) {
	if value.Named(v, names...) != nil {
		found = append(found, v)
	}
	for _, member := range value.Members(v) {
		found = append(found, objectsWith(member, names)...)
	}
	return found
}

// total is -1 if the response gives none, in its body or in a header.
func (p page) total() int {
	if total := contentRangeOf(p.Header).total; total >= 0 {
		return total
	}
	for _, name := range p.paging.Total {
		if total, err := strconv.Atoi(cmp.Or(value.Text(value.Find(p.Body, name)), p.Header.Get(name))); err == nil {
			return total
		}
	}
	return -1
}

func (p page) hasNextMarker() bool {
	return !value.IsZero(p.nextMarker()) || linkTo(p.Header, "next") != "" || p.Header.Get("Next-Range") != ""
}

// nextMarker is the link or cursor in the body, or else in a header such as X-Next-Page.
func (p page) nextMarker() any {
	if found := value.Find(p.Body, p.paging.Next...); found != nil {
		return found
	}
	for _, name := range p.paging.Next {
		// A bare name such as "token" would match X-Auth-Token.
		if folded := value.Fold(name); !strings.Contains(folded, "next") && !strings.Contains(folded, "continu") {
			continue
		}
		for _, header := range slices.Sorted(maps.Keys(p.Header)) {
			isPrefixed := strings.HasPrefix(header, "X-") && strings.HasSuffix(value.Fold(header), value.Fold(name))
			if isPrefixed || value.Fold(header) == value.Fold(name) {
				return p.Header.Get(header)
			}
		}
	}
	return nil
}

func (p page) nextLink() (*url.URL, error) {
	reference := linkTo(p.Header, "next")
	// An opaque cursor may happen to start like a path.
	if next := p.nextMarker(); p.paging.Style != "cursor" || strings.Contains(value.Text(next), "?") {
		reference = cmp.Or(reference, referenceIn(next))
	}
	link := p.Link(reference)
	if link == nil && reference != "" {
		return nil, errors.New("the link to the list's next page is not a valid URL")
	}
	return link, nil
}

// cursor is empty if the page has none.
func (p page) cursor() string {
	cursor := p.nextMarker()
	if value.Members(cursor) != nil {
		cursor = value.Find(cursor, slices.Concat([]string{p.paging.Parameter}, p.paging.Next)...)
	}
	if value.IsZero(cursor) {
		return ""
	}
	return value.Text(cursor)
}
