package wire

import (
	"slices"
	"strings"

	"providergen.invalid/terraform/internal/api"
	"providergen.invalid/terraform/internal/value"
)

// SecretKeys holds the endings by which a key of a map or of JSON is known for a secret. No schema
// describes such a key, so it cannot be marked sensitive.
type SecretKeys []string

func (s SecretKeys) has(key string) bool {
	plain := strings.ToLower(strings.NewReplacer("_", "", "-", "", ".", "").Replace(key))
	return slices.ContainsFunc(s, func(ending string) bool { return strings.HasSuffix(plain, ending) })
}

// In lists the texts that v holds under such keys.
func (s SecretKeys) In(a api.Attribute, v any) (found []string) {
	if a.Type == api.JSON {
		if _, isText := v.(string); isText {
			return s.anywhereIn(Encode(a, v, api.Whole))
		}
	}
	if a.Type == api.Map && len(a.Members) == 0 {
		return s.anywhereIn(v)
	}
	for _, element := range value.Elements(v) {
		found = append(found, s.In(a, element)...)
	}
	for key, member := range value.Members(v) {
		if a.Type == api.Map {
			found = append(found, s.In(a.Element(), member)...)
		} else if m, ok := a.Member(key); ok {
			found = append(found, s.In(m, member)...)
		}
	}
	return found
}

func (s SecretKeys) anywhereIn(v any) (found []string) {
	for key, member := range value.Members(v) {
		if text, isText := member.(string); isText && s.has(key) {
			found = append(found, text)
		}
		found = append(found, s.anywhereIn(member)...)
	}
	for _, element := range value.Elements(v) {
		found = append(found, s.anywhereIn(element)...)
	}
	return found
}

// Restored returns a difference as it would be if the server showed the secret keys that it leaves out.
// A key that an earlier read has shown, in the state given, is not restored: the server has lost it.
func (s SecretKeys) Restored(d Difference, shownBefore any) Difference {
	before := value.At(shownBefore, d.Path...)
	switch {
	case d.IsKey && s.isWithheld(d.Path[len(d.Path)-1], d.Ours, d.Theirs, before):
		d.Theirs = d.Ours
	case d.Attribute.Type == api.JSON || d.Attribute.Type == api.Map:
		theirs := d.encoded(d.Theirs)
		if whole := s.restored(d.encoded(d.Ours), theirs, d.encoded(before)); !value.Equal(whole, theirs) {
			d.Theirs, _ = Decode(d.Attribute, whole)
		}
	}
	return d
}

func (s SecretKeys) restored(ours, theirs, before any) any {
	if theirs != nil && value.Members(theirs) == nil {
		return theirs
	}
	for key, sent := range value.Members(ours) {
		shown, earlier := value.At(theirs, key), value.At(before, key)
		if s.isWithheld(key, sent, shown, earlier) {
			theirs = value.With(theirs, []string{key}, sent)
		} else if inner := s.restored(sent, shown, earlier); inner != nil {
			theirs = value.With(theirs, []string{key}, inner)
		}
	}
	return theirs
}

func (s SecretKeys) isWithheld(key string, sent, shown, before any) bool {
	_, isText := sent.(string)
	return isText && s.has(key) && value.IsBlank(shown) && before == nil
}
