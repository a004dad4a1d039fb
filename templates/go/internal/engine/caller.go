package engine

import (
	"context"
	"fmt"
	"slices"

	"providergen.invalid/terraform/internal/api"
	"providergen.invalid/terraform/internal/client"
	"providergen.invalid/terraform/internal/value"
	"providergen.invalid/terraform/internal/wire"
)

// caller makes the calls of one step of one resource.
type caller struct {
	Resource
	client *client.Client
	result *Result
	advice
}

func (c caller) warn(summary, format string, values ...any) {
	warning := Diagnostic{Summary: summary, Detail: c.client.Redact(fmt.Sprintf(format, values...))}
	if !slices.Contains(c.result.Warnings, warning) {
		c.result.Warnings = append(c.result.Warnings, warning)
	}
}

// request puts a body, which is nil for none, in its envelope.
func (c caller) request(ctx context.Context, step api.Step, op *api.Operation, values, body any) (*client.Request, error) {
	r, err := c.addressed(op, values)
	if err != nil {
		return nil, err
	}
	r.Repeatable = step != api.Create
	if body != nil && op.Encoding != "" && (op.Encoding != "other" || !value.IsBlank(body)) {
		r.Body = wire.Wrap(body, op.RequestEnvelope)
	}
	for _, argument := range op.Arguments {
		if v := c.argument(argument, values); argument.In == "body" && value.IsSet(v) && argument.Name == "" {
			r.Body = v
		} else if argument.In == "body" && value.IsSet(v) {
			r.Body = value.With(r.Body, []string{argument.Name}, v)
		}
	}
	if op.Encoding != "json_patch" {
		constants, _ := value.Parse([]byte(op.Fields))
		for _, path := range value.Keys(constants) {
			r.Body = value.With(r.Body, value.Steps(path), value.At(constants, path))
		}
	}
	if r.Body == nil && op.Encoding != "" && op.Encoding != "other" {
		r.Body = value.Object{}
	}
	if op.ArrayBody {
		r.Body = []any{r.Body}
	}
	if c.Hooks.Request != nil {
		err = c.Hooks.Request(ctx, step, r)
	}
	return r, err
}

// ifMatch makes a request conditional on the version that has just been read.
func ifMatch(op *api.Operation, r *client.Request, now remoteObject) {
	if !op.IfMatch || r.Header.Get("If-Match") != "" {
		return
	}
	tag := "*"
	for key, v := range value.Members(now.wire) {
		if value.Fold(key) == "etag" && !value.IsBlank(v) {
			tag = value.Text(v)
		}
	}
	if now.response != nil && now.response.Header.Get("ETag") != "" {
		tag = now.response.Header.Get("ETag")
	}
	r.Header.Set("If-Match", tag)
}
