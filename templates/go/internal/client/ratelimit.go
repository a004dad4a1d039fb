package client

import (
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// In each policy of the RateLimit field, r is what remains and t is the seconds until there is more.
var (
	nextPolicy  = regexp.MustCompile(`,\s*"`)
	noneRemains = regexp.MustCompile(`\b(r|remaining)=0\b`)
	resetsIn    = regexp.MustCompile(`\b(?:t|reset)=(\d+)`)
)

// askedWait reads Retry-After, or the reset of a rate limit that has run out.
func askedWait(header http.Header) (time.Duration, bool) {
	if milliseconds, err := strconv.ParseFloat(header.Get("Retry-After-Ms"), 64); err == nil {
		return time.Duration(milliseconds * float64(time.Millisecond)), true
	}
	texts := []string{header.Get("Retry-After")}
	for _, policy := range nextPolicy.Split(strings.Join(header.Values("RateLimit"), ","), -1) {
		if reset := resetsIn.FindStringSubmatch(policy); reset != nil && noneRemains.MatchString(policy) {
			texts = append(texts, reset[1])
		}
	}
	for _, prefix := range []string{"RateLimit-", "X-RateLimit-", "X-Rate-Limit-"} {
		if header.Get(prefix+"Remaining") == "0" {
			texts = append(texts, header.Get(prefix+"Reset"))
		}
	}
	// A moment is on the server's clock, which may differ from ours.
	now, err := http.ParseTime(header.Get("Date"))
	if err != nil {
		now = time.Now()
	}
	for _, text := range texts {
		if wait, ok := parseWait(text, now); ok {
			return wait, true
		}
	}
	return 0, false
}

// parseWait reads seconds from now, seconds or milliseconds since 1970, or a date.
func parseWait(text string, now time.Time) (time.Duration, bool) {
	if number, err := strconv.ParseFloat(text, 64); err == nil {
		switch {
		case number > 1e12:
			return time.UnixMilli(int64(number)).Sub(now), true
		case number > 1e9:
			return time.UnixMilli(int64(number * 1000)).Sub(now), true
		}
		return time.Duration(number * float64(time.Second)), true
	}
	if when, err := http.ParseTime(text); err == nil {
		return when.Sub(now), true
	}
	when, err := time.Parse(time.RFC3339, text)
	return when.Sub(now), err == nil
}
