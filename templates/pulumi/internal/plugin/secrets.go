package plugin

import (
	"maps"
	"slices"
	"strings"

	"providergen.invalid/terraform/internal/api"
	"providergen.invalid/terraform/internal/value"
	"providergen.invalid/terraform/internal/wire"
)

// A shorter text turns up by chance.
const minSecretLength = 4

// secret is a value that Pulumi encrypts in its state, and does not print.
type secret struct {
	value any
}

// revealed returns a value without the marks of its secrets.
func revealed(v any) any {
	switch v := v.(type) {
	case secret:
		return revealed(v.value)
	case []any:
		return each(v, revealed)
	case value.Object:
		return eachMember(v, func(_ string, member any) any { return revealed(member) })
	}
	return v
}

func isSecret(v any) bool {
	_, ok := v.(secret)
	return ok
}

func hasSecret(v any) bool {
	return isSecret(v) || slices.ContainsFunc(inside(v), hasSecret)
}

// hasMoreSecrets reports whether v is secret at a place where the earlier value is plain.
func hasMoreSecrets(v, earlier any) bool {
	if earlier == nil || isSecret(earlier) {
		return false
	}
	for i, element := range value.Elements(v)[:min(len(value.Elements(v)), len(value.Elements(earlier)))] {
		if hasMoreSecrets(element, value.Elements(earlier)[i]) {
			return true
		}
	}
	return isSecret(v) || slices.ContainsFunc(value.Keys(v), func(key string) bool {
		return hasMoreSecrets(value.At(v, key), value.At(earlier, key))
	})
}

// isSecretAt reports whether the value under the keys holds a secret, or lies in one.
func isSecretAt(v any, keys []string) bool {
	if len(keys) == 0 || isSecret(v) {
		return hasSecret(v)
	}
	return isSecretAt(value.At(v, keys[0]), keys[1:])
}

// secretTexts lists the strings in a value's secrets.
func secretTexts(values ...any) (texts []string) {
	for _, v := range values {
		if marked, ok := v.(secret); ok {
			texts = append(texts, wire.Secrets(api.Attribute{Sensitive: true}, revealed(marked))...)
		}
		texts = append(texts, secretTexts(inside(v)...)...)
	}
	return texts
}

// concealed marks as secret what the schema calls sensitive, what is secret in the given inputs, and
// any text from the server that repeats one of the secrets.
func (p prop) concealed(v, given any, secrets []string) any {
	switch {
	case v == nil:
		return nil
	case p.of.Sensitive || isSecret(given):
		return secret{v}
	}
	switch v := v.(type) {
	case value.Object:
		return eachMember(v, func(key string, member any) any {
			if member != nil && slices.Contains(p.of.UnreadKeys, key) {
				return secret{member}
			}
			return p.below(key).concealed(member, value.At(given, key), secrets)
		})
	case []any:
		// The server may have moved the elements, so what is secret in one is secret in all.
		var all any
		for _, element := range value.Elements(given) {
			all = withSecretsOf(all, element)
		}
		var element prop
		if len(p.of.Elements) > 0 {
			element = p.element()
		} else if p.of.Type == api.JSON {
			element = p
		}
		return each(v, func(e any) any { return element.concealed(e, all, secrets) })
	case string:
		repeats := given == nil && slices.ContainsFunc(secrets, func(text string) bool {
			return len(text) >= minSecretLength && strings.Contains(v, text)
		})
		if repeats {
			return secret{v}
		}
	}
	if hasSecret(given) {
		return secret{v}
	}
	return v
}

// withSecretsOf returns a value that has whatever either has, and is secret wherever either is.
func withSecretsOf(ours, theirs any) any {
	switch {
	case value.Members(ours) != nil && value.Members(theirs) != nil:
		for key, member := range value.Members(theirs) {
			ours = value.With(ours, []string{key}, withSecretsOf(value.At(ours, key), member))
		}
		return ours
	case value.Elements(ours) != nil && value.Elements(theirs) != nil:
		return slices.Concat(value.Elements(ours), value.Elements(theirs))
	case ours == nil || isSecret(theirs) || hasSecret(theirs) && !hasSecret(ours):
		return theirs
	}
	return ours
}

// secretsIn returns only the members that hold a secret.
func secretsIn(object value.Object) value.Object {
	kept := maps.Clone(object)
	maps.DeleteFunc(kept, func(_ string, member any) bool { return !hasSecret(member) })
	return kept
}
