package serve

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"

	"providergen.invalid/terraform/internal/api"
	"providergen.invalid/terraform/internal/value"
)

// DataSource is one type of data source.
type DataSource struct {
	Name       string
	Schema     func(context.Context) schema.Schema
	Validators func(context.Context) []datasource.ConfigValidator
	API        api.Resource
	Hooks      Hooks
}

type servedDataSource struct {
	of *DataSource
	connection
}

var _ interface {
	datasource.DataSourceWithConfigure
	datasource.DataSourceWithConfigValidators
} = (*servedDataSource)(nil)

func (d *servedDataSource) Metadata(_ context.Context, _ datasource.MetadataRequest, resp *datasource.MetadataResponse) {
	resp.TypeName = d.of.Name
}

func (d *servedDataSource) Schema(ctx context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	resp.Schema = d.of.Schema(ctx)
}

func (d *servedDataSource) ConfigValidators(ctx context.Context) []datasource.ConfigValidator {
	if d.of.Validators == nil {
		return nil
	}
	return d.of.Validators(ctx)
}

func (d *servedDataSource) Configure(_ context.Context, req datasource.ConfigureRequest, _ *datasource.ConfigureResponse) {
	d.connection, _ = req.ProviderData.(connection)
}

func (d *servedDataSource) Read(ctx context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse) {
	ctx, cancel := context.WithTimeoutCause(ctx, defaultTimeout, fmt.Errorf("timed out after %s", defaultTimeout))
	defer cancel()
	state := value.From(req.Config.Raw)
	c, err := d.calls(&d.of.API, d.of.Hooks, state)
	if err == nil {
		state, err = c.lookUp(ctx, state)
	}
	if err != nil {
		resp.Diagnostics.AddError("Cannot read "+d.of.Name, err.Error())
		return
	}
	store(ctx, &resp.State, state)
}

func (c calls) lookUp(ctx context.Context, config any) (any, error) {
	if c.Read == nil {
		return nil, errSchemasOnly
	}
	if c.Read.ReturnsList {
		return c.list(ctx, config)
	}
	now, err := c.fetch(ctx, config)
	for _, a := range c.Attributes {
		if a.Flag != api.Optional && value.At(config, a.Name) == nil {
			config = value.With(config, []string{a.Name}, value.At(now.decoded, a.Name))
		}
	}
	return config, err
}

func (c calls) list(ctx context.Context, config any) (any, error) {
	r, err := c.request(ctx, api.Read, c.Read, config, value.Object{})
	if err != nil {
		return nil, err
	}
	items, err := c.client.List(ctx, c.Read, r)
	if err != nil {
		return nil, err
	}
	for _, a := range c.Attributes {
		if a.Flag != api.Computed {
			continue
		}
		if a.Type == api.JSON {
			config = value.With(config, []string{a.Name}, value.JSON(items))
			continue
		}
		for i := range items {
			if items[i], err = c.decode(ctx, a.Element(), items[i]); err != nil {
				return nil, err
			}
		}
		config = value.With(config, []string{a.Name}, items)
	}
	return config, nil
}
