package serve

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"

	"providergen.invalid/terraform/internal/engine"
)

// DataSource is one type of data source.
type DataSource struct {
	*engine.Resource
	Schema     func(context.Context) schema.Schema
	Validators func(context.Context) []datasource.ConfigValidator
}

// Engine returns the data source as the engine knows it.
func (d *DataSource) Engine() engine.Resource {
	return *d.Resource
}

type servedDataSource struct {
	of         *DataSource
	connection engine.Connection
}

var _ interface {
	datasource.DataSourceWithConfigure
	datasource.DataSourceWithConfigValidators
	datasource.DataSourceWithValidateConfig
} = (*servedDataSource)(nil)

func (d *servedDataSource) Metadata(
	_ context.Context, _ datasource.MetadataRequest, resp *datasource.MetadataResponse,
) {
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

func (d *servedDataSource) ValidateConfig(
	_ context.Context, req datasource.ValidateConfigRequest, resp *datasource.ValidateConfigResponse,
) {
	if err := d.of.Engine().CheckLookUp(load(d.of.Description, req.Config.Raw)); err != nil {
		resp.Diagnostics.AddError("Invalid Attribute Combination", fmt.Sprintf("In %s, %s.", d.of.Name, err))
	}
}

func (d *servedDataSource) Configure(
	ctx context.Context, _ datasource.ConfigureRequest, _ *datasource.ConfigureResponse,
) {
	if c := callOf(ctx); c != nil {
		d.connection = c.api.connection
	}
}

func (d *servedDataSource) Read(ctx context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse) {
	if !isHosted(ctx, &resp.Diagnostics, d.of.Name) {
		return
	}
	if req.ClientCapabilities.DeferralAllowed && d.connection.AwaitsApply() {
		resp.Deferred = &datasource.Deferred{Reason: datasource.DeferredReasonProviderConfigUnknown}
		return
	}
	ctx, cancel := withDefaultTimeout(ctx)
	defer cancel()
	result, err := d.connection.LookUp(ctx, d.of.Engine(), load(d.of.Description, req.Config.Raw))
	if report(&resp.Diagnostics, "read", d.of.Name, result, err); err == nil {
		store(ctx, d.of.Description, &resp.State, result.State)
	}
}
