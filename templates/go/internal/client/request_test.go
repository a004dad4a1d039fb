package client

import (
	"bytes"
	"fmt"
	"io"
	"mime"
	"mime/multipart"
	"net/http"
	"net/url"
	"slices"
	"testing"

	"providergen.invalid/terraform/internal/value"
)

func TestStylesOfAQueryAndAForm(t *testing.T) {
	list, object := []any{"a,b", "c d"}, value.Object{"k": "v"}
	for _, c := range []struct {
		style string
		v     any
		want  string
	}{
		{"", list, "p=a%2Cb&p=c%20d"},
		{",", list, "p=a%2Cb,c%20d"},
		{",", object, "p=k,v"},
		{",", []any{}, "p="},
		{" ", []any{"a", "b"}, "p=a%20b"},
		{"|", []any{"a", "b"}, "p=a%7Cb"},
		{"brackets", object, "p%5Bk%5D=v"},
		{"flat", object, "k=v"},
		{"json", object, "p=" + url.QueryEscape(`{"k":"v"}`)},
		{"json", []any{"a"}, "p=" + url.QueryEscape(`["a"]`)},
		{"json_items", []any{value.Object{}, value.Object{}}, "p=%7B%7D&p=%7B%7D"},
	} {
		r := &Request{Query: url.Values{}, Styles: map[string]string{"p": c.style}, Body: value.Object{"p": c.v}}
		r.MediaType = "application/x-www-form-urlencoded"
		AddField(r.Query, "p", c.v, c.style)
		target, _ := connect(t, "http://127.0.0.1").URL(r)
		if body, _ := r.encode(); target.RawQuery != c.want || string(body.rest) != c.want {
			t.Errorf("%q of %v: the query is %s and the form %s", c.style, c.v, target.RawQuery, body.rest)
		}
	}
}

func TestMultipartSaysWhichPartsAreJSON(t *testing.T) {
	object := value.Object{"k": "v"}
	r := &Request{
		MediaType: "multipart/form-data", Styles: map[string]string{"d": "json", "e": "flat"},
		Body: value.Object{"a": "text", "b": object, "c": []any{object}, "d": []any{"x"}, "e": object},
	}
	body, _ := r.encode()
	_, parameters, _ := mime.ParseMediaType(body.mediaType)
	var got []string
	for reader := multipart.NewReader(bytes.NewReader(body.rest), parameters["boundary"]); ; {
		part, err := reader.NextPart()
		if err != nil {
			break
		}
		text, _ := io.ReadAll(part)
		got = append(got, fmt.Sprintf("%s %s %s", part.FormName(), part.Header.Get("Content-Type"), text))
	}
	want := []string{
		"a  text", `b application/json {"k":"v"}`, `c application/json {"k":"v"}`, `d application/json ["x"]`, "k  v",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestAllCookiesShareOneHeader(t *testing.T) {
	endpoint := serve(t, func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, value.JSON(r.Header["Cookie"])) })
	c, _ := New(Options{
		Endpoint: endpoint, Headers: map[string]string{"cookie": "gate=open"},
		Credentials: []Credential{{Kind: "api_key", In: "cookie", Parameter: "session", Secret: "s"}},
	})
	r := &Request{Method: "GET", Path: "/a", Header: http.Header{}}
	AddCookie(r.Header, "a", "1,2")
	AddCookie(r.Header, "b", "x; y")
	resp, err := c.Do(t.Context(), r)
	if err != nil || value.JSON(resp.Body) != `["a=1,2; b=x%3B%20y; gate=open; session=s"]` {
		t.Errorf("got %v, %v", resp, err)
	}
}
