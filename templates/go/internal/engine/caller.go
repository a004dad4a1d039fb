package engine

import (
	"context"
	"fmt"
	"maps"
	"net/http"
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
	turn   *turn
	advice
	// anySpelling lets a list show the identity in another spelling, until the server's own is known.
	anySpelling bool
	// needsETag says that a write will quote the ETag of a read.
	needsETag bool
}

func (c caller) warn(summary, format string, values ...any) {
	warning := Diagnostic{Summary: summary, Detail: c.client.Redact(fmt.Sprintf(format, values...))}
	if !slices.Contains(c.result.Warnings, warning) {
		c.result.Warnings = append(c.result.Warnings, warning)
	}
}

// request puts a body, which is nil for none, in its envelope.
func (c caller) request(
	ctx context.Context, step api.Step, op *api.Operation, values, body any,
) (*client.Request, error) {
	r, err := c.addressed(op, c.asServerSpells(values))
	if err != nil {
		return nil, err
	}
	// After a create or an update that may have arrived, the engine looks before it sends any more.
	isIdempotent := op.Method == http.MethodDelete || op.Method == http.MethodPut
	r.Repeatable = step == api.Read || step == api.Delete && isIdempotent
	if c.Wire.CloudControl {
		addClientToken(r)
	}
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
		r.Body = wire.WithConstants(r.Body, op.Fields)
	}
	if r.Body == nil && op.Encoding != "" && op.Encoding != "other" {
		r.Body = value.Object{}
	}
	if op.SendsArray() {
		r.Body = wire.Wrap([]any{r.Body}, op.ArrayAt)
	}
	if op.WholeList {
		if err = c.withSiblings(ctx, step, op, r, values); err != nil {
			return nil, err
		}
	}
	if c.Hooks.Request != nil {
		err = c.Hooks.Request(ctx, step, r)
	}
	return r, err
}

// do makes a call on the object, or on what the values address.
func (c caller) do(ctx context.Context, step api.Step, op *api.Operation, values any) (*client.Response, error) {
	r, err := c.request(ctx, step, op, values, nil)
	if err != nil {
		return nil, err
	}
	return c.client.Do(ctx, r)
}

// quotedSecrets lists what a refusal's body has, at any depth, under the key of a sensitive attribute.
func quotedSecrets(root api.Attribute, body any) (found []string) {
	decoded, _ := wire.Decode(root, body)
	found = wire.Secrets(root, decoded)
	for _, inner := range slices.Concat(slices.Collect(maps.Values(value.Members(body))), value.Elements(body)) {
		found = append(found, quotedSecrets(root, inner)...)
	}
	return found
}
