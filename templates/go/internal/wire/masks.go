package wire

import (
	"regexp"
	"slices"
	"strings"

	"providergen.invalid/terraform/internal/api"
	"providergen.invalid/terraform/internal/value"
)

// Mask is what the engine puts in place of a mask that only it could recognise.
const Mask = "********"

const maskWords = `(redacted|masked|hidden|filtered|encrypted|sensitive)`

var (
	masked    = regexp.MustCompile(`(?i)\*{3}|•{3}|\.{3}|…|^\*+$|^x{4}|x{6}|^[\W_]*` + maskWords + `[\W_]*$`)
	plainMask = regexp.MustCompile(
		`^[\w-]{0,12}(\*{3,}|•{3,})[\w-]{0,8}$|^REDACTED$|(?i)^[<\[(_*$]+` + maskWords + `[>\])_*$]+$`)
	usualSecret = regexp.MustCompile(`^(\w+ )?[\w+/=.:@~?&%-]{16,}$|^[^$]*[\w+/=]{20}|-----BEGIN `)
)

// isMasked reports whether a sensitive value looks hidden. Python has a twin, and both are tested
// against testdata/masked.json.
func isMasked(got any) bool {
	text, _ := got.(string)
	return masked.MatchString(text)
}

// isPlainlyMasked is for free-form data, where nothing says which members are secret.
func isPlainlyMasked(got any) bool {
	text, _ := got.(string)
	return plainMask.MatchString(text)
}

// isUsableSecret reports whether a value has the form of a key or a token. Masks take too many forms
// to list, so no other sensitive text from a response is ever written back.
func isUsableSecret(got any) bool {
	text, isText := got.(string)
	return !isText && got != nil || usualSecret.MatchString(text) && !isMasked(text)
}

// isWithheld reports whether the server has kept a secret to itself.
func isWithheld(a api.Attribute, got any) bool {
	return a.Sensitive && (value.IsBlank(got) || isMasked(got))
}

// isMaskOf reports whether a text from a response may only stand in for the attribute's value.
func isMaskOf(a api.Attribute, got any) bool {
	if text, _ := got.(string); text == "" {
		return false
	}
	if a.Sensitive && a.Type == api.String && a.Name != "" {
		return !isUsableSecret(got)
	}
	isFreeForm := a.Type == api.JSON || a.Name == ""
	return a.Sensitive && isMasked(got) || isFreeForm && isPlainlyMasked(got)
}

// HoldsMask reports whether any part of a decoded value may be a mask.
func HoldsMask(a api.Attribute, got any) bool {
	return len(Hidden(sendBack{&api.Operation{}}.copyOf(a, Encode(a, got, api.Read), ""))) > 0
}

// hidden takes the place of a mask in the body of an update. Its text is the path on the wire.
type hidden string

// Hidden lists the values that the body of an update would need, and of which only a mask is known.
func Hidden(body any) (paths []string) {
	if path, ok := body.(hidden); ok {
		return []string{string(path)}
	}
	for _, key := range value.Keys(body) {
		paths = append(paths, Hidden(value.At(body, key))...)
	}
	for _, element := range value.Elements(body) {
		paths = append(paths, Hidden(element)...)
	}
	return slices.Compact(paths)
}

var maskRun = regexp.MustCompile(`\*{3,}|•{3,}`)

// hidesPartOf reports whether a text is ours with parts of it masked, as a URL's password may be.
func hidesPartOf(theirs, ours any) bool {
	shown, isText := theirs.(string)
	sent, wasText := ours.(string)
	if !isText || !wasText || !maskRun.MatchString(shown) {
		return false
	}
	parsedShown, errShown := value.Parse([]byte(shown))
	parsedSent, errSent := value.Parse([]byte(sent))
	if errShown == nil && errSent == nil {
		return value.Equal(unmasked(parsedShown, parsedSent), parsedSent)
	}
	parts := maskRun.Split(shown, -1)
	for i := range parts {
		parts[i] = regexp.QuoteMeta(parts[i])
	}
	matches, _ := regexp.MatchString("(?s)^"+strings.Join(parts, ".+")+"$", sent)
	return matches
}

// unmasked returns theirs with our value in place of each mask.
func unmasked(theirs, ours any) any {
	if isPlainlyMasked(theirs) || hidesPartOf(theirs, ours) {
		return ours
	}
	for key, member := range value.Members(theirs) {
		theirs = value.With(theirs, []string{key}, unmasked(member, value.At(ours, key)))
	}
	elements := slices.Clone(value.Elements(theirs))
	if len(elements) > 0 && len(elements) == len(value.Elements(ours)) {
		for i := range elements {
			elements[i] = unmasked(elements[i], value.Elements(ours)[i])
		}
		return elements
	}
	return theirs
}
