package client

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"

	"providergen.invalid/terraform/internal/value"
)

// What a terminal would act on: escape sequences, and control or direction characters other than white space.
var terminalCodes = regexp.MustCompile(
	`(?:\x1b|\\+u001[bB])(?:\[[0-?]*[ -/]*[@-~]|\].*?(?:\x07|\\+u0007|(?:\x1b|\\+u001[bB])\\+))?` +
		`|[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x{9f}\x{202a}-\x{202e}\x{2066}-\x{2069}]`)

// Quote shows what the API said, on one line of limited length and without secrets.
func (c *Client) Quote(said any) string {
	const limit = 1000
	line := []rune(strings.Join(strings.Fields(c.Redact(value.Text(said))), " "))
	if len(line) > limit {
		return string(line[:limit]) + "..."
	}
	return string(line)
}

// Redact removes secrets, however they are escaped, and whatever could drive a terminal.
func (c *Client) Redact(text string) string {
	secrets := slices.Clone(c.secrets)
	for token := range c.signer.issued.Range {
		secrets = append(secrets, token.(string))
	}
	slices.SortFunc(secrets, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	text = terminalCodes.ReplaceAllString(text, "")
	for _, secret := range secrets {
		// Hiding every "a" would garble the message, and give the secret away.
		if secret = terminalCodes.ReplaceAllString(secret, ""); len(secret) >= 4 {
			text = strings.ReplaceAll(text, secret, "(sensitive)")
			if len(secret) <= len(text) && strings.ContainsAny(text, `\%&+`) {
				if spellings, err := regexp.Compile(anySpelling(secret)); err == nil {
					text = spellings.ReplaceAllLiteralString(text, "(sensitive)")
				}
			}
			text = withoutEnds(text, secret)
		}
	}
	return text
}

// withoutEnds hides the start and the end of a secret, which a message that shortens it still shows.
func withoutEnds(text, secret string) string {
	const shortest = 10
	if len(secret) <= shortest ||
		!strings.Contains(text, secret[:shortest]) && !strings.Contains(text, secret[len(secret)-shortest:]) {
		return text
	}
	for length := min(len(secret), len(text)); length >= shortest; length-- {
		text = strings.ReplaceAll(text, secret[:length], "(sensitive)")
		text = strings.ReplaceAll(text, secret[len(secret)-length:], "(sensitive)")
	}
	return text
}

// anySpelling is a pattern for a text in which any character may be escaped for JSON, a URL or HTML,
// and escaped again.
func anySpelling(text string) string {
	short := map[rune]string{'\n': `\\+n`, '\r': `\\+r`, '\t': `\\+t`, ' ': `\+|%2B`}
	var pattern strings.Builder
	for _, r := range text {
		if r < unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r)) {
			pattern.WriteRune(r)
			continue
		}
		var inJSON, inURL string
		for _, unit := range utf16.Encode([]rune{r}) {
			inJSON += fmt.Sprintf(`\\+u%04x`, unit)
		}
		for _, b := range []byte(string(r)) {
			inURL += fmt.Sprintf(`(?:%%5C)*%%(?:25)*%02x`, b)
		}
		inHTML := `(?:&|\\+u0026)(?:#x?[0-9a-f]+|amp|lt|gt|quot|apos);`
		inText := strings.TrimPrefix(short[r]+`|\\*`+regexp.QuoteMeta(string(r)), "|")
		fmt.Fprintf(&pattern, `(?i:%s|%s|%s|%s)`, inJSON, inURL, inHTML, inText)
	}
	return pattern.String()
}
