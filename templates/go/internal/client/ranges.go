package client

import (
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"strconv"
	"strings"
)

// As in RFC 9110 14.4, "items 0-24/66", but APIs also leave out the unit or put "=" after it.
var contentRangeForm = regexp.MustCompile(`^(?:([A-Za-z][\w-]*)[ =])?(?:(\d+)-(\d+)|\*)/(\d+|\*)$`)

// contentRange says which of a list's items a response holds. A number that it lacks is -1.
type contentRange struct {
	unit               string
	first, last, total int
}

func contentRangeOf(header http.Header) contentRange {
	parts := contentRangeForm.FindStringSubmatch(header.Get("Content-Range"))
	if parts == nil || strings.EqualFold(parts[1], "bytes") {
		return contentRange{first: -1, last: -1, total: -1}
	}
	number := func(text string) int {
		if parsed, err := strconv.Atoi(text); err == nil {
			return parsed
		}
		return -1
	}
	return contentRange{unit: parts[1], first: number(parts[2]), last: number(parts[3]), total: number(parts[4])}
}

// following is the Range header for as many items again. It is empty if count is the whole list.
func (r contentRange) following(count int) string {
	if r.last < 0 || r.total >= 0 && count >= r.total {
		return ""
	}
	length := r.last - r.first + 1
	if r.total >= 0 {
		length = min(length, r.total-count)
	}
	return strings.TrimPrefix(fmt.Sprintf("%s=%d-%d", r.unit, r.last+1, r.last+length), "=")
}

func inRange(r *Request, wanted string) *Request {
	again := *r
	again.Header = http.Header{}
	maps.Copy(again.Header, r.Header)
	again.Header.Set("Range", wanted)
	return &again
}
