package serve

import (
	"context"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"

	"providergen.invalid/terraform/internal/client"
	"providergen.invalid/terraform/internal/engine"
	"providergen.invalid/terraform/internal/value"
)

func TestSettingsThatNothingReads(t *testing.T) {
	p := Provider{Definition: &engine.Definition{Provider: engine.Provider{
		Settings: []engine.Setting{{Attribute: "endpoint"}}, Aliases: map[string]string{"url": "endpoint"},
	}}}
	config := value.Object{"endpoint": "a", "url": "b", "sandbox": true, "retry": []any{}, "region": nil}
	if got := p.unread(config); !slices.Equal(got, []string{"sandbox"}) {
		t.Errorf("unread: %v", got)
	}
	p.Prepare = func(map[string]any) {}
	if got := p.unread(config); got != nil {
		t.Errorf("unread with a hook: %v", got)
	}
}

func TestPrepareSeesAliasesAndChangesTheEndpoint(t *testing.T) {
	var called string
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { called = r.URL.Path }))
	defer server.Close()
	p := Provider{Definition: &engine.Definition{Provider: engine.Provider{
		Settings: []engine.Setting{{Attribute: "endpoint"}}, Aliases: map[string]string{"url": "endpoint"},
	}}}
	p.Prepare = func(config map[string]any) { config["endpoint"] = value.Text(config["endpoint"]) + "/sandbox" }
	api := p.connect(value.Object{"url": server.URL}, "1")
	_, err := api.Do(context.Background(), &client.Request{Method: http.MethodGet, Path: "/a"})
	if err != nil || called != "/sandbox/a" {
		t.Errorf("called %q: %v", called, err)
	}
	if api.Config["endpoint"] != nil {
		t.Error("the hook changed the configuration that hand-written resources get")
	}
}
