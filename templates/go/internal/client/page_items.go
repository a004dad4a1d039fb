package client

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"providergen.invalid/terraform/internal/api"
	"providergen.invalid/terraform/internal/value"
)

var errNotAList = errors.New("the response does not hold a list")

// itemsIn takes a response without a list for an empty one only if it can mean nothing else.
func (l listing) itemsIn(resp *Response) ([]any, error) {
	if resp.Malformed != nil {
		return nil, resp.Malformed
	}
	items, isList := value.At(resp.Body, l.op.ResponseEnvelope...).([]any)
	if isList || resp.Status == http.StatusNoContent {
		return items, nil
	}
	if len(bytes.TrimSpace(resp.Text)) == 0 {
		return nil, fmt.Errorf("%s: %w. The API answered %d with no body", l.call(), errNotAList, resp.Status)
	}
	if resp.Status != http.StatusAccepted && resp.Body != "" && l.saysNothingElse(resp.Body, nil) {
		return nil, nil
	}
	keys := cmp.Or(l.client.Quote(strings.Join(value.Keys(resp.Body), ", ")), "none")
	return nil, fmt.Errorf("%s: %w where the spec says. Its keys are: %s. If the API is working, "+
		"list_envelope in providergen's config says where the list is, and beside_list what an empty one comes with",
		l.call(), errNotAList, keys)
}

var pageNumberName = regexp.MustCompile(`page|^(limit|offset|size|skip|start)$`)

// saysNothingElse reports whether a part of a body is blank, or only describes the page.
func (l listing) saysNothingElse(v any, path []string) bool {
	if value.IsBlank(v) {
		return true
	}
	if len(path) > 0 && value.IsAmong(strings.Join(path, "."), l.op.BesideList) {
		return true
	}
	if value.Members(v) != nil {
		return !slices.ContainsFunc(value.Keys(v), func(key string) bool {
			return !l.saysNothingElse(value.At(v, key), append(slices.Clip(path), key))
		})
	}
	if len(path) == 0 || value.Elements(v) != nil {
		return false
	}
	dotted, name, p := strings.Join(path, "."), path[len(path)-1], l.paging
	markers := slices.Concat(p.Next, p.Total, p.More, []string{p.Parameter, p.Size})
	if slices.ContainsFunc(path, func(key string) bool { return value.IsAmong(key, markers) }) {
		return true
	}
	// The response has passed the test of error_when, so these fields report success.
	isOutcome := slices.ContainsFunc(l.client.wire.ErrorWhen, func(f api.Failure) bool { return f.Field == dotted })
	number, isNumber := v.(json.Number)
	if isNumber && (number == "0" || pageNumberName.MatchString(value.Fold(name))) {
		return true
	}
	return isOutcome || value.IsAmong(dotted, markers) || value.IsAmong(v, []string{"ok", "success"})
}
