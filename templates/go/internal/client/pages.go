package client

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"

	"providergen.invalid/terraform/internal/api"
	"providergen.invalid/terraform/internal/value"
)

// List returns the items of every page, or an error. A request that chooses its own page gets that alone.
func (c *Client) List(ctx context.Context, op *api.Operation, r *Request) ([]any, error) {
	l := listing{client: c, op: op, paging: op.Paging.Or(c.wire.Paging), request: r}
	read, err := l.read(ctx)
	// Few specs say where page numbers start. If that is at 0, page 1 has been skipped.
	if l.paging.Style == "page" && read.mayHaveSkipped && (err == nil || errors.Is(err, errShort)) {
		isFromZero, failed := l.startsAtZero(ctx, read.first)
		if failed != nil {
			return nil, laterPageError(1, failed)
		}
		if isFromZero {
			l.paging.Style = "page_from_zero"
			read, err = l.read(ctx)
		}
	}
	if err != nil {
		return nil, err
	}
	return read.items, nil
}

var errShort = errors.New("paging in providergen's config says how to get the rest")

// listing is one call of List.
type listing struct {
	client  *Client
	op      *api.Operation
	paging  api.Paging
	request *Request
}

// progress is what has been read of a list.
type progress struct {
	first, items []any
	pages        int
	// mayHaveSkipped: a page was asked for by its position, and no total has confirmed the count since.
	mayHaveSkipped bool
}

// pageRequest says which page to ask for. At most one field is set, and none for the first page.
type pageRequest struct {
	link *url.URL
	// position is the value of the paging parameter.
	position string
	// nextRange is a Range header that the API gave, and countedRange one that follows its Content-Range.
	nextRange, countedRange string
}

// isNamed reports whether the API has pointed to the page, which must then exist.
func (r pageRequest) isNamed() bool {
	return r.link != nil || r.nextRange != ""
}

func (l listing) call() string {
	return l.op.String()
}

func (l listing) read(ctx context.Context) (progress, error) {
	read, asked := progress{items: []any{}}, pageRequest{}
	size, seen := 0, map[[sha256.Size]byte]bool{}
	current, err := l.fetch(ctx, asked)
	if err != nil {
		return read, err
	}
	for read.first = current.items; ; {
		if size += len(current.Text); size > l.client.byteLimit() {
			return read, l.client.tooLarge(l.call())
		}
		// A server that ignores the parameter sends the same page for ever.
		if seen[current.digest()] {
			return read, l.checkComplete(current, read, false)
		}
		seen[current.digest()] = true
		read.items, read.pages = append(read.items, current.items...), read.pages+1
		if read.pages == 1 && choosesItsPage(l.op, l.request) {
			return read, nil
		}
		read.mayHaveSkipped = asked.position != "" && current.total() != len(read.items)

		next, err := l.after(current, asked, read)
		if err != nil {
			return read, err
		}
		if next == (pageRequest{}) {
			return read, l.checkComplete(current, read, asked.isNamed() || l.paging.Style != "")
		}
		if most := cmp.Or(l.client.wire.MaxPages, 10_000); read.pages == most {
			return read, fmt.Errorf("%s: the list has more than the limit of %d pages; "+
				"max_pages in providergen's config sets it", l.call(), most)
		}
		read.mayHaveSkipped = next.position != ""
		following, err := l.fetch(ctx, next)
		if err != nil {
			if next.isNamed() || !l.isPastTheEnd(ctx, err, current, asked, read) {
				return read, laterPageError(read.pages+1, err)
			}
			if next.countedRange != "" && current.total() <= len(read.items) {
				return read, nil
			}
			return read, l.checkComplete(current, read, false)
		}
		isInSequence := contentRangeOf(following.Header).first == contentRangeOf(current.Header).last+1
		if next.countedRange != "" && len(following.items) > 0 && !isInSequence {
			return read, l.checkComplete(current, read, false)
		}
		current, asked = following, next
	}
}

// laterPageError does not wrap the cause, so that a missing page is never taken for a missing list.
func laterPageError(number int, cause error) error {
	return fmt.Errorf("page %d: %s", number, cause)
}

func (l listing) fetch(ctx context.Context, asked pageRequest) (page, error) {
	var resp *Response
	var err error
	switch wanted := cmp.Or(asked.nextRange, asked.countedRange); {
	case asked.link != nil:
		resp, err = l.client.Get(ctx, asked.link)
	case asked.position != "":
		resp, err = l.client.Do(ctx, atPosition(l.request, l.paging, asked.position))
	case wanted != "":
		resp, err = l.client.Do(ctx, inRange(l.request, wanted))
	default:
		resp, err = l.client.Do(ctx, l.request)
	}
	if err != nil {
		return page{}, err
	}
	items, err := l.itemsIn(resp)
	return page{Response: resp, items: items, paging: l.paging, envelope: l.op.ResponseEnvelope}, err
}

// after returns the request for the page that follows, which is empty after the last.
func (l listing) after(current page, asked pageRequest, read progress) (pageRequest, error) {
	link, err := current.nextLink()
	if err != nil {
		return pageRequest{}, fmt.Errorf("%s: %w", l.call(), err)
	}
	var next pageRequest
	switch {
	case link != nil:
		next.link = link
	case current.Header.Get("Next-Range") != "" && len(current.items) > 0:
		next.nextRange = current.Header.Get("Next-Range")
	case asked.isNamed():
		// A list that names its next page ends where it names none.
	case l.paging.Style != "":
		next.position = nextPosition(current, read)
	default:
		next.countedRange = contentRangeOf(current.Header).following(len(read.items))
	}
	// A response may echo the cursor that asked for it.
	if next.position != "" && next.position == asked.position {
		return pageRequest{}, nil
	}
	return next, nil
}

// isPastTheEnd reports whether a failure is how the API answers a request for the page after its last.
func (l listing) isPastTheEnd(ctx context.Context, failure error, last page, asked pageRequest, read progress) bool {
	status := AsError(failure).Status
	isMissing := IsGone(failure) || status == http.StatusRequestedRangeNotSatisfiable
	if last.more() == false || last.total() == len(read.items) {
		isRefused := status == http.StatusBadRequest || status == http.StatusUnprocessableEntity
		return isMissing || isRefused || errors.Is(failure, errNotAList)
	}
	if !isMissing {
		return false
	}
	// A gateway that has lost the API would now refuse the page before, too.
	_, err := l.fetch(ctx, asked)
	return err == nil
}

// startsAtZero reports whether page 1 is another page than the one that comes with no number.
func (l listing) startsAtZero(ctx context.Context, first []any) (bool, error) {
	one, err := l.fetch(ctx, pageRequest{position: "1"})
	if err != nil && !IsGone(err) {
		return false, err
	}
	if len(one.items) == 0 || overlap(first, one.items) {
		return false, nil
	}
	// Items that change from one call to the next look like another page, too.
	again, err := l.fetch(ctx, pageRequest{})
	return overlap(first, again.items), err
}

func overlap(a, b []any) bool {
	seen := map[string]bool{}
	for _, item := range a {
		seen[value.JSON(item)] = true
	}
	return slices.ContainsFunc(b, func(item any) bool { return seen[value.JSON(item)] })
}

// checkComplete fails if the last response says that there is more. If paging has ended as it should,
// a marker that is still set is only that of the page itself.
func (l listing) checkComplete(last page, read progress, hasEnded bool) error {
	// The last of several ranges is partial too, and so may be a first that holds everything.
	isLastRange := len(last.items) == 0 || contentRangeOf(last.Header).total >= 0 || hasEnded && read.pages > 1
	pages, _ := strconv.Atoi(value.Text(value.Find(last.Body, l.paging.Pages...)))
	var evidence string
	switch {
	case last.total() > len(read.items):
		evidence = fmt.Sprintf("its total is %d", last.total())
	case last.isLast():
		return nil
	case pages > read.pages && len(read.items) > 0:
		evidence = fmt.Sprintf("it has %d pages", pages)
	case last.more() == true:
		evidence = "it says that there are more"
	case !hasEnded && last.hasNextMarker():
		evidence = "it has a marker for the next page"
	case last.Status == http.StatusPartialContent && !isLastRange:
		evidence = "the API answered 206 Partial Content"
	default:
		return nil
	}
	return fmt.Errorf("%s: the list stops after %d items, though %s. %w", l.call(), len(read.items), evidence, errShort)
}

func choosesItsPage(op *api.Operation, r *Request) bool {
	// A text that is not JSON, or has the page already, is the user's to page.
	steps := value.Steps(op.Paging.Parameter)
	if op.Paging.Location == "query_json" && len(steps) > 1 && r.Query.Has(steps[0]) {
		inQuery, err := value.Parse([]byte(r.Query.Get(steps[0])))
		return err != nil || value.At(inQuery, steps[1:]...) != nil
	}
	return slices.ContainsFunc(op.Arguments, func(a api.Argument) bool {
		if a.In == "header" && http.CanonicalHeaderKey(a.Name) == "Range" {
			return a.Attribute != "" && r.Header.Get("Range") != ""
		}
		isPaging := a.Name == op.Paging.Parameter || a.Name == op.Paging.Size
		return isPaging && a.Attribute != "" && (r.Query.Has(a.Name) || value.At(r.Body, a.Name) != nil)
	})
}

// nextPosition is the value of the paging parameter for the next page, or empty after the last.
func nextPosition(current page, read progress) string {
	if current.isLast() {
		return ""
	}
	if current.paging.Style == "cursor" {
		return current.cursor()
	}
	count := len(read.items)
	// A total that equals the first page's length may be that page's own count.
	if len(current.items) == 0 || read.pages > 1 && current.more() != true && current.total() == count {
		return ""
	}
	switch current.paging.Style {
	case "page":
		return strconv.Itoa(read.pages + 1)
	case "page_from_zero":
		return strconv.Itoa(read.pages)
	case "offset":
		return strconv.Itoa(count)
	case "offset_from_one":
		return strconv.Itoa(count + 1)
	case "last_id":
		return value.Text(value.Named(read.items[count-1], "id"))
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
		inQuery, _ := value.Parse([]byte(r.Query.Get(steps[0])))
		again.Query.Set(steps[0], value.JSON(value.With(inQuery, steps[1:], typed)))
	} else {
		again.Query.Set(p.Parameter, position)
	}
	return &again
}
