package engine

import (
	"testing"

	"providergen.invalid/terraform/internal/api"
	"providergen.invalid/terraform/internal/value"
)

func TestPathStyles(t *testing.T) {
	list, object := []any{"a,b", "c"}, value.Object{"k": "v", "l": "w"}
	for _, c := range []struct {
		style string
		v     any
		want  string
	}{
		{"", "a+b@c:d&e=f g/h", "a%2Bb%40c%3Ad%26e%3Df%20g%2Fh"},
		{"", list, "a%2Cb,c"},
		{"simple*", object, "k=v,l=w"},
		{"label", "a", ".a"},
		{"label*", list, ".a%2Cb.c"},
		{"matrix", "a", ";id=a"},
		{"matrix", object, ";id=k,v,l,w"},
		{"matrix*", list, ";id=a%2Cb;id=c"},
		{"matrix*", object, ";k=v;l=w"},
		{"label", ".", ""},
		{"matrix", nil, ""},
		{"", []any{}, ""},
	} {
		if got, isSafe := inPath("id", c.v, c.style, false); got != c.want || isSafe != (c.want != "") {
			t.Errorf("%q of %v: %s, %t", c.style, c.v, got, isSafe)
		}
	}
}

func TestParametersGoWhereTheSpecPutsThem(t *testing.T) {
	op := &api.Operation{Path: "/things{id}", Styles: map[string]string{"{id}": "matrix"}, Arguments: []api.Argument{
		{Name: "id", In: "path", Value: "1"},
		{Name: "a", In: "cookie", Value: "x"}, {Name: "b", In: "cookie", Value: "y"},
	}}
	r, err := caller{Resource: Resource{Description: &api.Resource{}}}.addressed(op, nil)
	if err != nil || r.Path != "/things;id=1" || r.Header.Get("Cookie") != "a=x; b=y" {
		t.Errorf("got %+v, %v", r, err)
	}
}
