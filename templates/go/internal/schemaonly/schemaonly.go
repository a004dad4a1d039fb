// Package schemaonly serves schemas, so that configurations can be validated and planned.
// Whatever would call the API gives an error.
package schemaonly

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	datasourceschema "github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	resourceschema "github.com/hashicorp/terraform-plugin-framework/resource/schema"
)

// Resource serves the schema of the resource type with the given name.
func Resource(name string, schema func(context.Context) resourceschema.Schema, validators ...resource.ConfigValidator) func() resource.Resource {
	return func() resource.Resource { return &servedResource{name, schema, validators} }
}

// DataSource serves the schema of the data source with the given name.
func DataSource(name string, schema func(context.Context) datasourceschema.Schema, validators ...datasource.ConfigValidator) func() datasource.DataSource {
	return func() datasource.DataSource { return &servedDataSource{name, schema, validators} }
}

func refusal(verb, name string) diag.Diagnostic {
	return diag.NewErrorDiagnostic(
		"This provider serves schemas only",
		fmt.Sprintf("Cannot %s %s: the generated provider does not call the API, and nothing was changed. "+
			"Use its schema package in a provider that implements the operation.", verb, name),
	)
}

type servedResource struct {
	name       string
	schema     func(context.Context) resourceschema.Schema
	validators []resource.ConfigValidator
}

var _ resource.ResourceWithConfigValidators = (*servedResource)(nil)

func (r *servedResource) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = r.name
}

func (r *servedResource) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = r.schema(ctx)
}

func (r *servedResource) ConfigValidators(context.Context) []resource.ConfigValidator {
	return r.validators
}

func (r *servedResource) Create(_ context.Context, _ resource.CreateRequest, resp *resource.CreateResponse) {
	resp.Diagnostics.Append(refusal("create", r.name))
}

func (r *servedResource) Read(_ context.Context, _ resource.ReadRequest, resp *resource.ReadResponse) {
	resp.Diagnostics.Append(refusal("read", r.name))
}

func (r *servedResource) Update(_ context.Context, _ resource.UpdateRequest, resp *resource.UpdateResponse) {
	resp.Diagnostics.Append(refusal("update", r.name))
}

func (r *servedResource) Delete(_ context.Context, _ resource.DeleteRequest, resp *resource.DeleteResponse) {
	resp.Diagnostics.Append(refusal("delete", r.name))
}

type servedDataSource struct {
	name       string
	schema     func(context.Context) datasourceschema.Schema
	validators []datasource.ConfigValidator
}

var _ datasource.DataSourceWithConfigValidators = (*servedDataSource)(nil)

func (d *servedDataSource) Metadata(_ context.Context, _ datasource.MetadataRequest, resp *datasource.MetadataResponse) {
	resp.TypeName = d.name
}

func (d *servedDataSource) Schema(ctx context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	resp.Schema = d.schema(ctx)
}

func (d *servedDataSource) ConfigValidators(context.Context) []datasource.ConfigValidator {
	return d.validators
}

func (d *servedDataSource) Read(_ context.Context, _ datasource.ReadRequest, resp *datasource.ReadResponse) {
	resp.Diagnostics.Append(refusal("read", d.name))
}
