package provider

import (
	"context"
	"net/http"

	"example.com/terraform-provider-demo/internal/api"
	"example.com/terraform-provider-demo/internal/client"
	"example.com/terraform-provider-demo/internal/engine"
)

type signing struct{ next http.RoundTripper }

func (s signing) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.Header.Set("Signature", request.Method)
	return s.next.RoundTrip(request)
}

func init() {
	definition.Transport = func(_ map[string]any, next http.RoundTripper) http.RoundTripper {
		return signing{next}
	}
	serverResource.Hooks = engine.Hooks{
		Request: func(_ context.Context, step api.Step, request *client.Request) error {
			if step == api.Delete {
				request.Query.Set("force", "true")
			}
			return nil
		},
		Response: func(_ context.Context, object map[string]any) error {
			if slug, ok := object["size_slug"]; ok {
				object["size"] = slug
			}
			return nil
		},
		Change: map[string]func(context.Context, engine.Change) error{"size": resize},
	}
}

func resize(ctx context.Context, change engine.Change) error {
	_, err := change.Client.Do(ctx, &client.Request{
		Method: http.MethodPost,
		Path:   change.Path + "/resize",
		Body:   map[string]any{"size": change.New},
	})
	return err
}
