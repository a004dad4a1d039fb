package client

import (
	"context"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/peterhellberg/link"

	"providergen.invalid/terraform/internal/api"
	"providergen.invalid/terraform/internal/value"
)

// List returns the items of every page.
func (c *Client) List(ctx context.Context, op *api.Operation, r *Request) ([]any, error) {
	items, seen := []any{}, map[string]bool{}
	resp, err := c.Do(ctx, r)
	for number, linked := 1, false; ; number++ {
		if err != nil && number > 1 {
			// Some APIs refuse the page after the last. That must not pass for a missing list.
			if IsGone(err) && !linked {
				return items, nil
			}
			return nil, fmt.Errorf("page %d: %s", number, err)
		}
		if err != nil {
			return nil, err
		}
		if resp.Malformed != nil {
			return nil, resp.Malformed
		}
		listed := value.At(resp.Body, op.ResponseEnvelope...)
		page, ok := listed.([]any)
		if !ok && (listed != nil || value.Elements(resp.Body) != nil) {
			return nil, fmt.Errorf("%s %s: the response does not hold a list where the spec says", op.Method, op.Path)
		}
		next := nextLink(resp)
		// A server that ignores the parameter sends the same page for ever.
		mark := value.JSON(resp.Body)
		if len(page) > 0 {
			mark = value.JSON(page)
		}
		if seen[mark] {
			return items, nil
		}
		seen[mark], items = true, append(items, page...)

		if next != nil {
			linked = true
			resp, err = c.Get(ctx, next)
			continue
		}
		position := nextPosition(op, resp, page, number, len(items))
		if linked || position == "" {
			return items, nil
		}
		again := *r
		again.Query = url.Values{}
		maps.Copy(again.Query, r.Query)
		again.Query.Set(op.PagingParameter, position)
		resp, err = c.Do(ctx, &again)
	}
}

func nextLink(resp *Response) *url.URL {
	if next := link.ParseHeader(resp.Header)["next"]; next != nil {
		return resp.Link(next.URI)
	}
	found := aboutThePage(resp.Body, "next", "nextlink", "@odata.nextlink", "nexturl", "nextpageurl", "nextpageuri", "nextpage")
	if href := value.At(found, "href"); href != nil {
		found = href
	}
	text := value.Text(found)
	if slices.ContainsFunc([]string{"http://", "https://", "/", "?"}, func(p string) bool { return strings.HasPrefix(text, p) }) {
		return resp.Link(text)
	}
	return nil
}

// nextPosition is the value of the paging parameter for the next page, or empty after the last.
func nextPosition(op *api.Operation, resp *Response, page []any, number, count int) string {
	if aboutThePage(resp.Body, "hasmore", "hasnext", "hasnextpage") == false {
		return ""
	}
	if op.PagingStyle == "cursor" {
		own := value.Fold(op.PagingParameter)
		cursor, _ := aboutThePage(resp.Body, "next"+own, "nextcursor", "nextpagetoken", "nexttoken", "endcursor", "next", own).(string)
		return cursor
	}
	total := value.Text(aboutThePage(resp.Body, "totalcount", "total"))
	// A total that equals the first page's length may be that page's own count.
	if len(page) == 0 || number > 1 && total == strconv.Itoa(count) {
		return ""
	}
	switch op.PagingStyle {
	case "page":
		return strconv.Itoa(number + 1)
	case "page_from_zero":
		return strconv.Itoa(number)
	case "offset":
		return strconv.Itoa(count)
	case "last_id":
		return value.Text(value.At(page[len(page)-1], "id"))
	}
	return ""
}

// aboutThePage finds the first of these folded names in the objects around the list.
func aboutThePage(body any, names ...string) any {
	object := value.Members(body)
	keys := slices.Sorted(maps.Keys(object))
	for _, name := range names {
		for _, key := range keys {
			if value.Fold(key) == name && object[key] != nil {
				return object[key]
			}
		}
	}
	for _, key := range keys {
		if found := aboutThePage(object[key], names...); found != nil {
			return found
		}
	}
	return nil
}
