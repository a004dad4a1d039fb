package wire

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"providergen.invalid/terraform/internal/api"
	"providergen.invalid/terraform/internal/value"
)

// isEcho reports whether got, a scalar or JSON, is the server's way of writing sent.
func isEcho(a api.Attribute, sent, got any) bool {
	switch a.Type {
	case api.String:
		ours, theirs := value.Text(sent), value.Text(got)
		return normal(a, ours) == normal(a, theirs) || meansTheSame(a.CompareAs, ours, theirs)
	case api.Number:
		// Servers hold a float64, which has fewer digits than Terraform computes.
		x, errX := json.Number(value.Text(sent)).Float64()
		y, errY := json.Number(value.Text(got)).Float64()
		return errX == nil && errY == nil && x == y
	case api.JSON:
		return isSameJSON(a, Encode(a, sent, api.Create), Encode(a, got, api.Create))
	}
	return value.Equal(sent, got)
}

func normal(a api.Attribute, text string) string {
	// Terraform stores all text in this form.
	text = norm.NFC.String(text)
	if a.Strip != "" {
		text = regexp.MustCompile(a.Strip).ReplaceAllString(text, "")
	}
	if a.AnyWhitespace {
		text = strings.Join(strings.Fields(text), " ")
	}
	if a.AnyCase {
		text = strings.ToLower(text)
	}
	return text
}

func isSameJSON(a api.Attribute, sent, got any) bool {
	if value.IsBlank(sent) && got == nil || sent == nil && value.IsBlank(got) {
		return true
	}
	switch sent := sent.(type) {
	case []any:
		list, ok := got.([]any)
		return ok && slices.EqualFunc(sent, list, func(x, y any) bool { return isSameJSON(a, x, y) })
	case value.Object:
		object, ok := got.(value.Object)
		for key := range sent {
			ok = ok && (slices.Contains(a.UnreadKeys, key) || isSameJSON(a, sent[key], object[key]))
		}
		for key := range object {
			_, wasSent := sent[key]
			ok = ok && (wasSent || a.ServerAdds || slices.Contains(a.UnreadKeys, key) || value.IsBlank(object[key]))
		}
		return ok
	}
	return value.Equal(sent, got) || sent != nil && a.Sensitive && isMasked(got)
}

// Differs reports whether a plan changes anything that the user sets.
func Differs(a api.Attribute, planned, prior any) bool {
	if planned == value.Unknown || a.Flag == api.Computed || value.Equal(planned, prior) {
		return false
	}
	if planned == nil || prior == nil {
		return planned != nil || prior != nil
	}
	switch a.Type {
	case api.JSON:
		return !value.Equal(Encode(a, planned, api.Create), Encode(a, prior, api.Create))
	case api.Object:
		return slices.ContainsFunc(a.Members, func(m api.Attribute) bool {
			return Differs(m, value.At(planned, m.Name), value.At(prior, m.Name))
		})
	case api.Map:
		for key, element := range value.Members(planned) {
			if before, ok := value.Members(prior)[key]; !ok || Differs(a.Element(), element, before) {
				return true
			}
		}
		return len(value.Members(planned)) != len(value.Members(prior))
	case api.List, api.Set:
		wanted, before := value.Elements(planned), value.Elements(prior)
		if a.Type == api.Set {
			before = inOrderOf(a, wanted, before)
		}
		return !slices.EqualFunc(wanted, before, func(x, y any) bool { return !Differs(a.Element(), x, y) })
	}
	return !value.Equal(planned, prior)
}
