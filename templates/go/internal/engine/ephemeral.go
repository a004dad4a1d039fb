package engine

import (
	"context"
	"errors"
	"fmt"

	"providergen.invalid/terraform/internal/api"
	"providergen.invalid/terraform/internal/client"
	"providergen.invalid/terraform/internal/value"
	"providergen.invalid/terraform/internal/wire"
)

// Open gives the values of an ephemeral resource. One with a Create is made anew, for Close to revoke.
// No state keeps a create that fails half way, so that is revoked at once.
func (c Connection) Open(ctx context.Context, r Resource, config any) (Result, error) {
	if r.Create == nil {
		return c.LookUp(ctx, r, config)
	}
	result, err := c.Create(ctx, r, r.Propose(config, nil, Memory{}), config)
	if errors.As(err, new(existsError)) && result.State == nil {
		return result, fmt.Errorf("the API has such a %s already, which was left alone. Another run may be using it, "+
			"or have been stopped before it could revoke it. Choose another name, or delete that one", r.Name)
	}
	if err != nil && result.State != nil {
		outliving, cancel := client.Outliving(ctx, graceAfterCancel)
		defer cancel()
		return result, errors.Join(err, c.errHalfOpen(outliving, r, result))
	}
	// Terraform allows no other value than the configured one, whatever the server's spelling.
	for _, a := range r.Attributes {
		if a.Flag != api.Computed && result.State != nil && value.At(config, a.Name) != nil {
			given := wire.Propose(a, value.At(config, a.Name), nil)
			given = wire.Fill(a, given, value.At(result.State, a.Name))
			result.State = value.With(result.State, []string{a.Name}, given)
		}
	}
	return result, err
}

func (c Connection) errHalfOpen(ctx context.Context, r Resource, opened Result) error {
	const noState = "\nAn ephemeral resource has no state, so nothing was kept. "
	if r.Delete == nil {
		return errors.New(noState + "Whatever the API made is left to expire")
	}
	if _, err := c.Close(ctx, r, opened.State, opened.Memory); err != nil {
		return fmt.Errorf(noState+"%w", err)
	}
	return errors.New(noState + "Whatever the API made has been revoked")
}

// Close revokes what Open made, if the API has a call for that.
func (c Connection) Close(ctx context.Context, r Resource, opened any, memory Memory) (Result, error) {
	if r.Delete == nil {
		return Result{}, nil
	}
	result, err := c.Delete(ctx, r, opened, memory)
	if err != nil {
		return result, fmt.Errorf("this %s may still be valid, so revoke it by hand: %w", r.Name, err)
	}
	return result, nil
}
