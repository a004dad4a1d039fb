package wire

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"providergen.invalid/terraform/internal/api"
	"providergen.invalid/terraform/internal/value"
)

// Encode gives a value the form that a step sends. What is null or unknown is left out, unless its key is needed.
func Encode(a api.Attribute, v any, step api.Step) any {
	if !value.IsSet(v) {
		return nil
	}
	switch a.Type {
	case api.String:
		return unquoted(a, v)
	case api.JSON:
		// The schema has checked that it is JSON.
		parsed, _ := value.Parse([]byte(value.Text(v)))
		return parsed
	case api.Object:
		body := value.Object{}
		for _, m := range a.Members {
			member := value.At(v, m.Name)
			isNull := m.NullWhenUnset && step&(api.Create|api.Update) != 0
			if (value.IsSet(member) || isNull) && isSent(a, m, step) {
				body = value.With(body, m.Key(step), Encode(m, member, step))
			}
		}
		return body
	case api.Map:
		body := value.Object{}
		for key, element := range value.Members(v) {
			if value.IsSet(element) {
				body[key] = Encode(a.Element(), element, step)
			}
		}
		return body
	case api.List, api.Set:
		body := []any{}
		for _, element := range value.Elements(v) {
			body = append(body, Encode(a.Element(), element, step))
		}
		return body
	}
	return v
}

// unquoted gives a text the other type that it reads as. It must be just how that type is written, so that
// "007", "1.10" and digits that a float64 would round stay text.
func unquoted(a api.Attribute, v any) any {
	text, isText := v.(string)
	if !isText || len(a.Unquoted) == 0 {
		return v
	}
	if slices.Contains(a.Unquoted, "boolean") && (text == "true" || text == "false") {
		return text == "true"
	}
	number, err := strconv.ParseFloat(text, 64)
	if err != nil || !json.Valid([]byte(text)) || strconv.FormatFloat(number, 'f', -1, 64) != text {
		return v
	}
	isWhole := !strings.Contains(text, ".")
	if slices.Contains(a.Unquoted, "number") || isWhole && slices.Contains(a.Unquoted, "integer") {
		return json.Number(text)
	}
	return v
}

// isSent reports whether a step sends this member of holder. Where the step takes the holder and
// names none of its members, it takes them all.
func isSent(holder, m api.Attribute, step api.Step) bool {
	if m.Wire == "" || m.Flag == api.Computed {
		return false
	}
	return step == api.Whole || m.Carried(step) || holder.Carried(step) &&
		!slices.ContainsFunc(holder.Members, func(other api.Attribute) bool { return other.Carried(step) })
}

// Wrap puts a body in its envelope.
func Wrap(body any, envelope []string) any {
	if len(envelope) == 0 {
		return body
	}
	return value.With(nil, envelope, body)
}

// Secrets lists the text of every sensitive value in v.
func Secrets(a api.Attribute, v any) []string {
	var found []string
	switch v := v.(type) {
	case json.Number:
		if a.Sensitive {
			found = append(found, string(v))
		}
	case string:
		if a.Sensitive {
			found = append(found, v)
		}
		if a.Type == api.JSON {
			inside := api.Attribute{Sensitive: a.Sensitive, UnreadKeys: a.UnreadKeys}
			found = append(found, Secrets(inside, Encode(a, v, api.Create))...)
		}
	case []any:
		for _, element := range v {
			found = append(found, Secrets(a, element)...)
		}
	case value.Object:
		for name, member := range v {
			m, ok := a.Member(name)
			if a.Type == api.Map {
				m = a.Element()
			} else if !ok {
				m = api.Attribute{}
			}
			m.Sensitive = m.Sensitive || a.Sensitive || slices.Contains(a.UnreadKeys, name)
			found = append(found, Secrets(m, member)...)
		}
	}
	return found
}
