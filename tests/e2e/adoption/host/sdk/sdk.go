// Package sdk is a provider on the real SDKv2, for any schema that OpenTofu has printed. As hand-written
// ones do, it sends every configured value in camel case and stores all that the API returns.
package sdk

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"regexp"
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

type block struct {
	Attributes map[string]struct {
		Type                         any
		Required, Optional, Computed bool
	}
	Blocks map[string]struct {
		Mode  string `json:"nesting_mode"`
		Min   int    `json:"min_items"`
		Max   int    `json:"max_items"`
		Block block
	} `json:"block_types"`
}

// Provider reads its schema, and the path of each resource's collection, from the file PUBLISHED.
func Provider() *schema.Provider {
	var given struct {
		Provider  struct{ Block block }
		Resources map[string]struct{ Block block } `json:"resource_schemas"`
		Paths     map[string]string
		Key       string
	}
	text, _ := os.ReadFile(os.Getenv("PUBLISHED"))
	if err := json.Unmarshal(text, &given); err != nil {
		panic(err)
	}
	p := &schema.Provider{Schema: members(given.Provider.Block), ResourcesMap: map[string]*schema.Resource{}}
	for name, path := range given.Paths {
		all := members(given.Resources[name].Block)
		delete(all, "id")
		p.ResourcesMap[name] = resource(all, path, given.Key)
	}
	return p
}

func members(b block) map[string]*schema.Schema {
	all := map[string]*schema.Schema{}
	for name, a := range b.Attributes {
		all[name] = typed(a.Type)
		all[name].Required, all[name].Optional, all[name].Computed = a.Required, a.Optional, a.Computed
	}
	for name, b := range b.Blocks {
		if name != "timeouts" {
			// A printed schema does not say which blocks are computed. Here the server may fill in any.
			all[name] = &schema.Schema{Type: kinds[b.Mode], MaxItems: b.Max, Required: b.Min > 0, Optional: b.Min == 0,
				Computed: b.Min == 0, Elem: &schema.Resource{Schema: members(b.Block)}}
		}
	}
	return all
}

var kinds = map[any]schema.ValueType{
	"string": schema.TypeString, "number": schema.TypeInt, "bool": schema.TypeBool,
	"list": schema.TypeList, "set": schema.TypeSet, "map": schema.TypeMap,
}

func typed(t any) *schema.Schema {
	outer, ok := t.([]any)
	if !ok {
		return &schema.Schema{Type: kinds[t]}
	}
	if inner, ok := outer[1].([]any); ok && inner[0] == "object" {
		object := &schema.Resource{Schema: map[string]*schema.Schema{}}
		for name, t := range inner[1].(map[string]any) {
			object.Schema[name] = typed(t)
			object.Schema[name].Computed = true
		}
		return &schema.Schema{Type: kinds[outer[0]], Elem: object}
	}
	return &schema.Schema{Type: kinds[outer[0]], Elem: typed(outer[1])}
}

func resource(all map[string]*schema.Schema, path, key string) *schema.Resource {
	step := func(method string) func(context.Context, *schema.ResourceData, any) diag.Diagnostics {
		return func(ctx context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
			values := map[string]any{}
			for name := range all {
				values[name] = d.Get(name)
			}
			url := os.Getenv("PUBLISHED_API") + os.Expand(path, func(name string) string {
				defer delete(values, name)
				return values[name].(string)
			})
			body, _ := json.Marshal(expand(all, values))
			req, _ := http.NewRequestWithContext(ctx, method, strings.TrimSuffix(url+"/"+d.Id(), "/"),
				bytes.NewReader(body))
			req.Header.Set("Content-Type", "application/json")
			resp, err := http.DefaultClient.Do(req)
			if err != nil || method == http.MethodDelete {
				return diag.FromErr(err)
			}
			defer resp.Body.Close()
			var held map[string]any
			if err := json.NewDecoder(resp.Body).Decode(&held); err != nil {
				return diag.FromErr(err)
			}
			d.SetId(cmp.Or(d.Id(), fmt.Sprint(held[key])))
			for name, v := range flatten(all, held) {
				if err := d.Set(name, v); err != nil {
					return diag.FromErr(err)
				}
			}
			return nil
		}
	}
	return &schema.Resource{Schema: all, CreateContext: step("POST"), ReadContext: step("GET"),
		UpdateContext: step("PATCH"), DeleteContext: step("DELETE")}
}

var hump = regexp.MustCompile("_.")

func camel(name string) string {
	return hump.ReplaceAllStringFunc(name, func(s string) string { return strings.ToUpper(s[1:]) })
}

// expand sends a set of objects as one object, which is what SDKv2's providers use them for.
func expand(all map[string]*schema.Schema, values map[string]any) map[string]any {
	body := map[string]any{}
	for name, v := range values {
		if set, ok := v.(*schema.Set); ok {
			v = set.List()
		}
		if list, ok := v.([]any); ok {
			if inner, ok := all[name].Elem.(*schema.Resource); ok {
				for i := range list {
					list[i] = expand(inner.Schema, list[i].(map[string]any))
				}
				if len(list) == 1 && (all[name].Type == schema.TypeSet || all[name].MaxItems == 1) {
					v = list[0]
				}
			}
		}
		if text := fmt.Sprint(v); !strings.Contains(" 0 false [] map[]  ", " "+text+" ") {
			body[camel(name)] = v
		}
	}
	return body
}

func flatten(all map[string]*schema.Schema, held map[string]any) map[string]any {
	values := map[string]any{}
	for name, s := range all {
		v := held[camel(name)]
		if inner, ok := s.Elem.(*schema.Resource); ok && v != nil {
			list, ok := v.([]any)
			if !ok {
				list = []any{v}
			}
			for i := range list {
				list[i] = flatten(inner.Schema, list[i].(map[string]any))
			}
			// The SDK cannot store a list where a set inside a set is due.
			if v = list; s.Type == schema.TypeSet {
				v = schema.NewSet(schema.HashResource(inner), list)
			}
		}
		if number, ok := v.(float64); ok {
			v = int(number)
		}
		if v != nil {
			values[name] = v
		}
	}
	return values
}
