package client

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"providergen.invalid/terraform/internal/api"
	"providergen.invalid/terraform/internal/value"
)

// List returns the items of every page, or an error. A request that chooses its own page gets that alone.
func (c *Client) List(ctx context.Context, op *api.Operation, r *Request) ([]any, error) {
	p := op.Paging.Or(c.wire.Paging)
	p.Style, p.Parameter = cmp.Or(op.PagingStyle, p.Style), cmp.Or(op.PagingParameter, p.Parameter)
	items, err := c.pages(ctx, op, p, r)
	// Few specs say where the count of pages starts. If it is at 0, the second page has been skipped.
	if p.Style == "page" && errors.Is(err, errShort) {
		p.Style = "page_from_zero"
		if all, again := c.pages(ctx, op, p, r); again == nil {
			return all, nil
		}
	}
	return items, err
}

var errShort = errors.New("paging in providergen's config says how to get the rest")

func (c *Client) pages(ctx context.Context, op *api.Operation, p api.Paging, r *Request) ([]any, error) {
	call, most := op.Method+" "+op.Path, cmp.Or(c.wire.MaxPages, 10_000)
	items, size, seen := []any{}, 0, map[[sha256.Size]byte]bool{}
	resp, err := c.Do(ctx, r)
	if err != nil {
		return nil, err
	}
	for number, linked, previous := 1, false, ""; ; number++ {
		page, err := itemsIn(call, op, resp)
		if err != nil {
			return nil, err
		}
		if size += len(resp.Text); size > c.byteLimit() {
			return nil, c.tooLarge(call)
		}
		// A server that ignores the parameter sends the same page for ever.
		mark := sha256.Sum256(resp.Text)
		if len(page) > 0 {
			mark = sha256.Sum256([]byte(value.JSON(page)))
		}
		if seen[mark] {
			return complete(call, p, resp, items, false)
		}
		seen[mark], items = true, append(items, page...)
		if number == 1 && choosesItsPage(op, r) {
			return items, nil
		}

		next, position := nextLink(p, resp), ""
		if linked = linked || next != nil; !linked {
			position = nextPosition(p, resp, page, number, len(items))
		}
		// A response may echo the cursor that asked for it.
		if next == nil && (position == "" || position == previous) {
			return complete(call, p, resp, items, linked || p.Style != "")
		}
		if number == most {
			return nil, fmt.Errorf("%s: the list has more than the limit of %d pages; max_pages in providergen's config sets it", call, most)
		}
		last := resp
		previous = position
		if next != nil {
			resp, err = c.Get(ctx, next)
		} else {
			resp, err = c.Do(ctx, atPosition(r, p, position))
		}
		// Some APIs refuse the page after the last. That must not pass for a missing list.
		if IsGone(err) && !linked {
			return complete(call, p, last, items, false)
		}
		if err != nil {
			return nil, fmt.Errorf("page %d: %s", number+1, err)
		}
	}
}

func itemsIn(call string, op *api.Operation, resp *Response) ([]any, error) {
	if resp.Malformed != nil {
		return nil, resp.Malformed
	}
	listed := value.At(resp.Body, op.ResponseEnvelope...)
	page, ok := listed.([]any)
	// An empty list may be left out, but then no other list takes its place.
	if !ok && (listed != nil || holdsItems(resp.Body)) {
		return nil, fmt.Errorf("%s: the response does not hold a list where the spec says. Its keys are: %s. "+
			"list_envelope in providergen's config says where the list is", call, cmp.Or(strings.Join(value.Keys(resp.Body), ", "), "none"))
	}
	return page, nil
}

func holdsItems(v any) bool {
	return len(value.Elements(v)) > 0 || slices.ContainsFunc(value.Keys(v), func(key string) bool { return holdsItems(value.At(v, key)) })
}

// complete returns the items, unless the last response says that there are more. If paging ended as it
// should, a marker that is still set is only that of the page itself.
func complete(call string, p api.Paging, last *Response, items []any, ended bool) ([]any, error) {
	var evidence string
	switch more := value.Find(last.Body, p.More...); {
	case totalOf(p, last) > len(items):
		evidence = fmt.Sprintf("its total is %d", totalOf(p, last))
	case more == false:
		return items, nil
	case more == true:
		evidence = "it says that there are more"
	case !ended && (!value.IsZero(nextMarker(last, p.Next)) || linkTo(last.Header, "next") != ""):
		evidence = "it has a marker for the next page"
	default:
		return items, nil
	}
	return nil, fmt.Errorf("%s: the list stops after %d items, though %s. %w", call, len(items), evidence, errShort)
}

// totalOf is -1 if the response gives none, in its body or in a header.
func totalOf(p api.Paging, resp *Response) int {
	for _, name := range p.Total {
		if total, err := strconv.Atoi(cmp.Or(value.Text(value.Find(resp.Body, name)), resp.Header.Get(name))); err == nil {
			return total
		}
	}
	return -1
}

func choosesItsPage(op *api.Operation, r *Request) bool {
	// A text that is not JSON, or has the page already, is the user's to page.
	if steps := value.Steps(op.Paging.Parameter); op.Paging.Location == "query_json" && len(steps) > 1 && r.Query.Has(steps[0]) {
		held, err := value.Parse([]byte(r.Query.Get(steps[0])))
		return err != nil || value.At(held, steps[1:]...) != nil
	}
	return slices.ContainsFunc(op.Arguments, func(a api.Argument) bool {
		isPaging := a.Name == op.Paging.Parameter || a.Name == op.Paging.Size
		return isPaging && a.Attribute != "" && (r.Query.Has(a.Name) || value.At(r.Body, a.Name) != nil)
	})
}

// nextMarker is the link or cursor that has one of these names in the body, or else in a header such as X-Next-Page.
func nextMarker(resp *Response, names []string) any {
	if found := value.Find(resp.Body, names...); found != nil {
		return found
	}
	for _, name := range names {
		// A bare name such as "token" would match X-Auth-Token.
		if folded := value.Fold(name); !strings.Contains(folded, "next") && !strings.Contains(folded, "continu") {
			continue
		}
		for _, header := range slices.Sorted(maps.Keys(resp.Header)) {
			isPrefixed := strings.HasPrefix(header, "X-") && strings.HasSuffix(value.Fold(header), value.Fold(name))
			if isPrefixed || value.Fold(header) == value.Fold(name) {
				return resp.Header.Get(header)
			}
		}
	}
	return nil
}

func nextLink(p api.Paging, resp *Response) *url.URL {
	if next := linkTo(resp.Header, "next"); next != "" {
		return resp.Link(next)
	}
	// An opaque cursor may happen to start like a path.
	if next := nextMarker(resp, p.Next); p.Style != "cursor" || strings.Contains(value.Text(next), "?") {
		return resp.LinkIn(next)
	}
	return nil
}

// nextPosition is the value of the paging parameter for the next page, or empty after the last.
func nextPosition(p api.Paging, resp *Response, page []any, number, count int) string {
	more := value.Find(resp.Body, p.More...)
	if more == false {
		return ""
	}
	if p.Style == "cursor" {
		cursor := nextMarker(resp, p.Next)
		if value.Members(cursor) != nil {
			cursor = value.Find(cursor, slices.Concat([]string{p.Parameter}, p.Next)...)
		}
		if value.IsZero(cursor) {
			return ""
		}
		return value.Text(cursor)
	}
	// A total that equals the first page's length may be that page's own count.
	if len(page) == 0 || number > 1 && more != true && totalOf(p, resp) == count {
		return ""
	}
	switch p.Style {
	case "page":
		return strconv.Itoa(number + 1)
	case "page_from_zero":
		return strconv.Itoa(number)
	case "offset":
		return strconv.Itoa(count)
	case "offset_from_one":
		return strconv.Itoa(count + 1)
	case "last_id":
		return value.Text(value.Named(page[len(page)-1], "id"))
	}
	return ""
}

func atPosition(r *Request, p api.Paging, position string) *Request {
	again, steps := *r, value.Steps(p.Parameter)
	var typed any = json.Number(position)
	if p.Style == "cursor" || p.Style == "last_id" {
		typed = position
	}
	if p.Location == "body" {
		again.Body = value.With(r.Body, steps, typed)
		return &again
	}
	again.Query = url.Values{}
	maps.Copy(again.Query, r.Query)
	if p.Location == "query_json" && len(steps) > 1 {
		held, _ := value.Parse([]byte(r.Query.Get(steps[0])))
		again.Query.Set(steps[0], value.JSON(value.With(held, steps[1:], typed)))
	} else {
		again.Query.Set(p.Parameter, position)
	}
	return &again
}
