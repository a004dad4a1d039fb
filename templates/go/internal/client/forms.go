package client

import (
	"fmt"
	"maps"
	"mime/multipart"
	"net/textproto"
	"net/url"
	"slices"
	"strings"

	"providergen.invalid/terraform/internal/value"
)

// AddField writes a value into a query or a form, in one of these styles:
//
//	brackets    a[0]=x&a[b]=y
//	flat        b=y, a key for each member
//	json        a={"b":"y"}
//	json_items  a={"b":"y"}&a={"b":"z"}, a key for each element
//	separator   a=x,y
//
// With no style, a list of scalars repeats its key and anything deeper has brackets. What a separator
// joins is kept apart until the request is written, so that one inside a value can be escaped.
func AddField(form url.Values, key string, v any, style string) {
	members, elements := value.Members(v), value.Elements(v)
	switch {
	case style == "json" || members == nil && elements == nil || style == "json_items" && members != nil:
		form.Add(key, value.Text(v))
	case value.IsBlank(v) && (elements != nil || isSeparator(style)):
		form.Add(key, "")
	case isSeparator(style) || style == "json_items":
		form[key] = append(form[key], Texts(v)...)
	case members != nil:
		for _, name := range value.Keys(v) {
			if style == "flat" {
				AddField(form, name, members[name], style)
			} else {
				AddField(form, key+"["+name+"]", members[name], style)
			}
		}
	default:
		for i, element := range elements {
			if style == "brackets" || isComposite(element) {
				AddField(form, fmt.Sprintf("%s[%d]", key, i), element, style)
			} else {
				AddField(form, key, element, style)
			}
		}
	}
}

func isSeparator(style string) bool {
	return !slices.Contains([]string{"", "brackets", "flat", "json", "json_items"}, style)
}

func isComposite(v any) bool {
	return value.Members(v) != nil || value.Elements(v) != nil
}

// Texts is a scalar's text, a list's elements, or an object's keys and values in turn.
func Texts(v any) []string {
	if !isComposite(v) {
		return []string{value.Text(v)}
	}
	var texts []string
	for _, element := range value.Elements(v) {
		texts = append(texts, value.Text(element))
	}
	for _, key := range value.Keys(v) {
		texts = append(texts, key, value.Text(value.At(v, key)))
	}
	return texts
}

// Escape leaves only the unreserved characters of RFC 3986 as they are.
func Escape(text string) string {
	return strings.ReplaceAll(url.QueryEscape(text), "+", "%20")
}

// encodeFields writes a query or a form.
func encodeFields(form url.Values, styles map[string]string) string {
	var pairs []string
	for _, key := range slices.Sorted(maps.Keys(form)) {
		var texts []string
		for _, text := range form[key] {
			texts = append(texts, Escape(text))
		}
		if separator := styles[key]; isSeparator(separator) {
			texts = []string{strings.Join(texts, strings.ReplaceAll(Escape(separator), "%2C", ","))}
		}
		for _, text := range texts {
			pairs = append(pairs, Escape(key)+"="+text)
		}
	}
	return strings.Join(pairs, "&")
}

func encodeForm(fields value.Object, styles map[string]string) []byte {
	form := url.Values{}
	for _, name := range value.Keys(fields) {
		AddField(form, name, fields[name], styles[name])
	}
	return []byte(encodeFields(form, styles))
}

// part is one of a multipart body.
type part struct {
	name, text string
	isJSON     bool
}

// partsOf gives each element of a list a part, and writes an object as JSON, unless a style says otherwise.
func partsOf(name string, v any, style string) (parts []part) {
	switch {
	case isSeparator(style):
		return []part{{name: name, text: strings.Join(Texts(v), style)}}
	case style == "brackets" || style == "flat":
		form := url.Values{}
		AddField(form, name, v, style)
		for _, key := range slices.Sorted(maps.Keys(form)) {
			for _, text := range form[key] {
				parts = append(parts, part{name: key, text: text})
			}
		}
		return parts
	case style == "json" || value.Elements(v) == nil:
		return []part{{name, value.Text(v), style == "json" || isComposite(v)}}
	}
	for _, element := range value.Elements(v) {
		parts = append(parts, part{name, value.Text(element), isComposite(element)})
	}
	return parts
}

func encodeMultipart(fields value.Object, styles map[string]string) (*payload, error) {
	body := &payload{}
	writer := multipart.NewWriter(body)
	body.mediaType = writer.FormDataContentType()
	quoted := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\r", "%0D", "\n", "%0A")
	var files []string
	for _, name := range value.Keys(fields) {
		if _, isFile := fields[name].(File); isFile {
			files = append(files, name)
			continue
		}
		for _, p := range partsOf(name, fields[name], styles[name]) {
			header := textproto.MIMEHeader{"Content-Disposition": {`form-data; name="` + quoted.Replace(p.name) + `"`}}
			if p.isJSON {
				header.Set("Content-Type", "application/json")
			}
			content, err := writer.CreatePart(header)
			if err == nil {
				_, err = content.Write([]byte(p.text))
			}
			if err != nil {
				return nil, err
			}
		}
	}
	// A server that streams a file needs the other fields first.
	for _, name := range files {
		file := fields[name].(File)
		disposition := fmt.Sprintf(`form-data; name="%s"; filename="%s"`,
			quoted.Replace(name), quoted.Replace(file.Name))
		header := textproto.MIMEHeader{"Content-Disposition": {disposition}, "Content-Type": {file.mediaType()}}
		if _, err := writer.CreatePart(header); err != nil {
			return nil, err
		}
		body.addFile(file)
	}
	return body, writer.Close()
}
