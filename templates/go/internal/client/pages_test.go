package client

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"providergen.invalid/terraform/internal/api"
	"providergen.invalid/terraform/internal/value"
)

// pagesBy maps a Range header or the parameter "at" to "status|header: value|...|body". Any other page is a 404.
type pagesBy map[string]string

func (pages pagesBy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	scripted, ok := pages[r.Header.Get("Range")+r.URL.Query().Get("at")]
	if !ok {
		scripted = "404|"
	}
	parts, status := strings.Split(scripted, "|"), 0
	for _, header := range parts[1 : len(parts)-1] {
		name, text, _ := strings.Cut(header, ": ")
		w.Header().Set(name, text)
	}
	_, _ = fmt.Sscan(parts[0], &status)
	w.WriteHeader(status)
	fmt.Fprint(w, parts[len(parts)-1])
}

// listed is the items as JSON, or the error's message.
func listed(t *testing.T, op api.Operation, handle http.HandlerFunc) string {
	c := connect(t, serve(t, handle))
	c.wire.ErrorWhen = []api.Failure{{Field: "ok", Equals: []string{"false"}}}
	items, err := c.List(t.Context(), &op, &Request{Method: "GET", Path: "/a"})
	if err != nil {
		return "error: " + err.Error()
	}
	return value.JSON(items)
}

func TestRanges(t *testing.T) {
	const whole, short = "[1,2,3]", "the list stops after 2 items"
	for name, c := range map[string]struct {
		want  string
		pages pagesBy
	}{
		"Next-Range":           {whole, pagesBy{"": "206|Next-Range: id ]2..|[1,2]", "id ]2..": "200|[3]"}},
		"Next-Range to no end": {whole, pagesBy{"": "206|Next-Range: b|[1,2,3]", "b": "206|Next-Range: c|[]"}},
		"Next-Range fails":     {"page 2", pagesBy{"": "206|Next-Range: b|[1,2]"}},
		"Next-Range ignored":   {short, pagesBy{"": "206|Next-Range: b|[1,2]", "b": "206|Next-Range: b|[1,2]"}},
		"Content-Range": {whole, pagesBy{
			"": "206|Content-Range: items 0-1/3|[1,2]", "items=2-2": "206|Content-Range: items 2-2/3|[3]",
		}},
		"no unit and no total": {whole, pagesBy{"": "200|Content-Range: 0-2/*|[1,2,3]", "3-5": "416|"}},
		"one whole range":      {whole, pagesBy{"": "206|Content-Range: items 0-2/3|[1,2,3]"}},
		"Range ignored": {short, pagesBy{
			"": "200|Content-Range: items 0-1/4|[1,2]", "items=2-3": "200|Content-Range: items 0-1/4|[2,1]",
		}},
		"Range refused": {short, pagesBy{"": "206|Content-Range: items 0-1/3|[1,2]", "items=2-2": "416|"}},
		"a bare 206":    {short, pagesBy{"": "206|[1,2]"}},
		"bytes":         {short, pagesBy{"": "206|Content-Range: bytes 0-4/5|[1,2]"}},
	} {
		if got := listed(t, api.Operation{}, c.pages.ServeHTTP); !strings.Contains(got, c.want) {
			t.Errorf("%s: %s", name, got)
		}
	}
}

func TestOnlyWhatCanMeanNothingElseIsAnEmptyList(t *testing.T) {
	op := api.Operation{ResponseEnvelope: []string{"items"}, BesideList: []string{"kind", "links.self"}}
	for answer, isEmpty := range map[string]bool{
		`204|`: true, `200|null`: true, `200|{}`: true, `200|[]`: true, `200|{"items":null}`: true,
		`200|{"total":0}`: true, `200|{"meta":{"page":1,"per_page":20,"more":false},"errors":[]}`: true,
		`200|{"kind":"things","links":{"self":"/a"}}`: true, `200|{"ok":true}`: true,
		`200|{"code":0,"message":"OK","items":null}`: true,

		`200|`: false, `202|{}`: false, `200|"down"`: false, `200|""`: false, `200|false`: false,
		`200|{"message":"Down for maintenance"}`: false, `200|{"items":null,"total":0,"message":"Down"}`: false,
		`200|{"code":503}`: false, `200|{"available":false}`: false, `200|{"errors":["down"]}`: false,
		`200|{"total":2}`: false, `200|{"items":"none yet"}`: false,
	} {
		if got := listed(t, op, pagesBy{"": answer}.ServeHTTP); (got == "[]") != isEmpty {
			t.Errorf("%s: %s", answer, got)
		}
	}
}

func TestAMissingFirstPageKeepsItsStatus(t *testing.T) {
	op := &api.Operation{Paging: api.Paging{Style: "page", Parameter: "at"}}
	_, err := connect(t, serve(t, pagesBy{}.ServeHTTP)).List(t.Context(), op, &Request{Method: "GET", Path: "/a"})
	if AsError(err).Status != http.StatusNotFound {
		t.Errorf("got %v", err)
	}
}

func TestNumberedPages(t *testing.T) {
	op := api.Operation{ResponseEnvelope: []string{"l"}, Paging: api.Paging{Style: "page", Parameter: "at"}}
	first, last := `200|{"l":[1,2]}`, `200|{"l":[3]}`
	for name, c := range map[string]struct {
		want  string
		pages pagesBy
	}{
		"from one":                 {"[1,2,3]", pagesBy{"": first, "1": first, "2": last}},
		"from zero, with no total": {"[1,2,3]", pagesBy{"": first, "1": last, "2": `200|{"l":[]}`}},
		"a total spares the check": {"[1,2,3]", pagesBy{"": first, "1": "418|", "2": `200|{"l":[3],"total":3}`}},
		"the end, said of another": {"[1,2,3]", pagesBy{"": `200|{"l":[1,2],"facets":{"more":false}}`, "2": last}},
		"the end, said beside it":  {"[1,2]", pagesBy{"": `200|{"l":[1,2],"more":false}`, "2": "418|"}},
		"the end, confirmed":       {"[1,2]", pagesBy{"": `200|{"l":[1,2],"meta":{"more":false}}`, "2": "400|"}},
		"a page that is no list":   {"error: page 2", pagesBy{"": first, "2": `200|{"message":"Down"}`}},
	} {
		if got := listed(t, op, c.pages.ServeHTTP); !strings.HasPrefix(got, c.want) {
			t.Errorf("%s: %s", name, got)
		}
	}
}

func TestItemsThatKeepChangingAreNotAnotherPage(t *testing.T) {
	var calls atomic.Int32
	op := api.Operation{Paging: api.Paging{Style: "page", Parameter: "at"}}
	got := listed(t, op, func(w http.ResponseWriter, r *http.Request) {
		page := fmt.Sprintf(`200|[{"seen":%d}]`, calls.Add(1))
		pagesBy{"": page, "1": page, "2": "200|[]"}.ServeHTTP(w, r)
	})
	if got != `[{"seen":1}]` {
		t.Error(got)
	}
}

func TestAGatewayThatLosesTheAPIDoesNotEndTheList(t *testing.T) {
	var calls atomic.Int32
	op := api.Operation{Paging: api.Paging{Style: "offset", Parameter: "at"}}
	got := listed(t, op, func(w http.ResponseWriter, _ *http.Request) {
		if calls.Add(1) > 1 {
			w.WriteHeader(http.StatusNotFound)
		}
		fmt.Fprint(w, "[1,2]")
	})
	if !strings.HasPrefix(got, "error: page 2") {
		t.Error(got)
	}
}

func TestANextLinkIsMadeValidAndOtherwiseKept(t *testing.T) {
	got := listed(t, api.Operation{}, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.RawQuery == "" {
			w.Header().Set("Link", `</a?z=name eq "é"&p=5%&sig=a%2fb+c&ids[]=1,2>; rel=next`)
		}
		fmt.Fprintf(w, "[%q]", r.URL.RawQuery)
	})
	if want := value.JSON([]string{"", "z=name%20eq%20%22%C3%A9%22&p=5%25&sig=a%2fb+c&ids[]=1,2"}); got != want {
		t.Error(got)
	}
}

func TestAnUnreadableNextLinkIsNotTheEnd(t *testing.T) {
	pages := pagesBy{"": "200|Link: <?at=b>; rel=next|[1]", "b": "200|Link: </100%>; rel=next|[2]"}
	if got := listed(t, api.Operation{}, pages.ServeHTTP); !strings.Contains(got, "not a valid URL") {
		t.Error(got)
	}
}
