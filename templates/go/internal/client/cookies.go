package client

import (
	"net/http"
	"regexp"
	"strings"
)

// What RFC 6265 4.1.1 does not allow in a value, and net/http would drop. A comma separates a list's elements.
var notInCookie = regexp.MustCompile(`[^!-~]|[";\\]`)

// AddCookie sends a parameter as a cookie.
func AddCookie(header http.Header, name, text string) {
	addCookies(header, name+"="+notInCookie.ReplaceAllStringFunc(text, Escape))
}

// addCookies keeps all of a request's cookies in one header, as RFC 6265 5.4 requires.
func addCookies(header http.Header, cookies string) {
	header.Set("Cookie", strings.Join(append(header.Values("Cookie"), cookies), "; "))
}
