package engine

import (
	"context"
	"slices"

	"providergen.invalid/terraform/internal/api"
	"providergen.invalid/terraform/internal/value"
)

func (c caller) lookUp(ctx context.Context, config any) (any, error) {
	if c.Read == nil {
		return nil, errNoOperation
	}
	if c.Read.ReturnsList {
		return c.list(ctx, config)
	}
	config, err := c.withIdentityByName(ctx, config)
	if err != nil {
		return nil, err
	}
	now, err := c.get(ctx, config)
	for _, a := range c.Attributes {
		if a.Flag != api.Optional && value.At(config, a.Name) == nil {
			config = value.With(config, []string{a.Name}, value.At(now.decoded, a.Name))
		}
	}
	return config, err
}

func (c caller) list(ctx context.Context, config any) (any, error) {
	items, err := c.items(ctx, c.Read, config)
	if err != nil {
		return nil, err
	}
	for _, a := range c.Attributes {
		// Any other key is that of an attribute which the config declares beside the items.
		holdsItems := a.Wire == "" || slices.Equal(c.Read.ResponseEnvelope, []string{a.Wire})
		if a.Flag != api.Computed || !holdsItems {
			continue
		}
		if a.Type == api.JSON {
			config = value.With(config, []string{a.Name}, value.JSON(items))
			continue
		}
		for i := range items {
			if items[i], err = c.decode(ctx, a.Element(), items[i]); c.tolerate(err, nil) != nil {
				return nil, err
			}
		}
		config = value.With(config, []string{a.Name}, items)
	}
	return config, nil
}
