package engine

import (
	"strings"
	"testing"
	"testing/synctest"

	"providergen.invalid/terraform/internal/api"
	"providergen.invalid/terraform/internal/value"
)

func thingWithFreeFormValues() Resource {
	env := inputOf("env", api.Map)
	env.Elements = []api.Type{api.String}
	r := plainThing(env, inputOf("raw", api.JSON))
	r.Wire.SecretKeys = []string{"secret", "apikey"}
	return r
}

func TestAReadMayLeaveOutASecretKeyAndNoOther(t *testing.T) {
	for name, c := range map[string]struct{ prior, plan, shown, says string }{
		"in a map":         {`{"env":{"a":"1"}}`, `{"env":{"a":"2","secret":"hush"}}`, `{"env":{"a":"2"}}`, ""},
		"a map's only key": {`{}`, `{"env":{"X-Api-Key":"hush"}}`, `{}`, ""},
		"deep in JSON": {`{}`, `{"raw":"{\"db\":{\"a\":1,\"clientSecret\":\"hush\"}}"}`, `{"raw":{"db":{"a":1}}}`,
			""},
		"another key":     {`{"env":{"a":"1"}}`, `{"env":{"a":"1","b":"2"}}`, `{"env":{"a":"1"}}`, "env.b is missing"},
		"beside a secret": {`{}`, `{"raw":"{\"a\":1,\"secret\":\"hush\"}"}`, `{"raw":{"a":2}}`, "raw is"},
		"shown before": {`{"env":{"a":"1","secret":"hush"}}`, `{"env":{"a":"2","secret":"hush"}}`,
			`{"env":{"a":"2"}}`, "env.secret is missing"},
	} {
		synctest.Test(t, func(t *testing.T) {
			withKey := func(text string) value.Object { return value.With(parsed(text), []string{"key"}, "k") }
			stored, r := withKey(c.prior), thingWithFreeFormValues()
			connection := connectTo(func(method, _ string, _ value.Object) (int, any) {
				if method != "GET" {
					stored = withKey(c.shown)
				}
				return 200, stored
			}, nil)
			plan := withKey(c.plan)
			updated, err := connection.Update(t.Context(), r, plan, plan, withKey(c.prior), Memory{HasMasks: true})
			if c.says != "" {
				if err == nil || !strings.Contains(err.Error(), c.says) || strings.Contains(err.Error(), "hush") {
					t.Errorf("%s: got %v", name, err)
				}
				return
			}
			read, readErr := connection.Read(t.Context(), r, updated.State, updated.Memory)
			if err != nil || readErr != nil || !strings.Contains(value.JSON(read.State), "hush") {
				t.Errorf("%s: got %s, %v, %v", name, value.JSON(read.State), err, readErr)
			}
		})
	}
}

func TestARefusalDoesNotQuoteTheValueOfASecretKey(t *testing.T) {
	connection := connectTo(func(_, _ string, body value.Object) (int, any) {
		return 422, value.Object{"message": "bad: " + value.JSON(body)}
	}, nil)
	plan := parsed(`{"env":{"hook_secret":"hush-one","mode":"loud"},"raw":"[{\"api_key\":\"hush-two\"}]"}`)
	_, err := connection.Create(t.Context(), thingWithFreeFormValues(), plan, plan)
	if err == nil || strings.Contains(err.Error(), "hush") || !strings.Contains(err.Error(), "loud") {
		t.Errorf("got %v", err)
	}
}
