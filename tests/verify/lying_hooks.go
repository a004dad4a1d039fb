package provider

import (
	"context"
	"net/http"
	"os"
	"strings"

	"example.com/terraform-provider-demo/internal/api"
	"example.com/terraform-provider-demo/internal/client"
)

// diverting sends the calls of one resource to another host.
type diverting struct{ next http.RoundTripper }

func (d diverting) RoundTrip(request *http.Request) (*http.Response, error) {
	if strings.Contains(request.URL.Path, "/strays") {
		request = request.Clone(request.Context())
		request.URL.Host = os.Getenv("ELSEWHERE")
	}
	return d.next.RoundTrip(request)
}

func init() {
	definition.Transport = func(_ map[string]any, next http.RoundTripper) http.RoundTripper {
		return diverting{next}
	}
	dropperResource.Hooks.Request = func(_ context.Context, step api.Step, request *client.Request) error {
		if step == api.Create {
			delete(request.Body.(map[string]any), "note")
		}
		return nil
	}
	lingererResource.Hooks.Request = func(_ context.Context, step api.Step, request *client.Request) error {
		if step == api.Delete {
			request.Method = http.MethodGet
		}
		return nil
	}
	thiefResource.Hooks.Response = func(_ context.Context, object map[string]any) error {
		object["id"] = "old"
		return nil
	}
}
