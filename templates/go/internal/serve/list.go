package serve

import (
	"context"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/list"
	"github.com/hashicorp/terraform-plugin-framework/list/schema"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"providergen.invalid/terraform/internal/api"
	"providergen.invalid/terraform/internal/engine"
)

var _ provider.ProviderWithListResources = (*servedProvider)(nil)

// GeneratedListResources returns a constructor for each. Their provider must be served by Hosted.
func (p *Provider) GeneratedListResources() []func() list.ListResource {
	return listResourcesOf(p.GeneratedResources())
}

// ListResources has none for a resource that a hand-written one has replaced.
func (p *servedProvider) ListResources(ctx context.Context) []func() list.ListResource {
	return listResourcesOf(p.Resources(ctx))
}

func listResourcesOf(resources []func() resource.Resource) (all []func() list.ListResource) {
	for _, create := range resources {
		if r := generatedBehind(create()); r != nil && r.HasListResource {
			all = append(all, func() list.ListResource { return servedList{r} })
		}
	}
	return all
}

func (s *server) ListResource(
	ctx context.Context, req *tfprotov6.ListResourceRequest,
) (*tfprotov6.ListResourceServerStream, error) {
	return s.framework.ListResource(s.begin(ctx), req)
}

// servedList lists a resource for `terraform query`.
type servedList struct {
	of *Resource
}

func (l servedList) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = l.of.Name
}

// ListResourceConfigSchema asks for the attributes that address the list.
func (l servedList) ListResourceConfigSchema(
	_ context.Context, _ list.ListResourceSchemaRequest, resp *list.ListResourceSchemaResponse,
) {
	scope := l.of.Engine().Scope()
	resp.Schema = schema.Schema{Attributes: map[string]schema.Attribute{}}
	for name, path := range l.of.Identity.Parts {
		if !slices.Contains(scope, path) {
			continue
		}
		switch l.of.Description.Attribute(path).Type {
		case api.Integer:
			resp.Schema.Attributes[name] = schema.Int64Attribute{Required: true}
		case api.Number:
			resp.Schema.Attributes[name] = schema.NumberAttribute{Required: true}
		case api.Boolean:
			resp.Schema.Attributes[name] = schema.BoolAttribute{Required: true}
		default:
			resp.Schema.Attributes[name] = schema.StringAttribute{Required: true}
		}
	}
}

func (l servedList) List(ctx context.Context, req list.ListRequest, stream *list.ListResultsStream) {
	var diags diag.Diagnostics
	if !isHosted(ctx, &diags, l.of.Name) {
		stream.Results = list.ListResultsStreamDiagnostics(diags)
		return
	}
	scope := l.of.fromIdentity(fromTerraform(req.Config.Raw))
	query := engine.Query{Scope: scope, WithState: req.IncludeResource, Limit: int(req.Limit)}
	stream.Results = func(push func(list.ListResult) bool) {
		ctx, cancel := withDefaultTimeout(ctx)
		defer cancel()
		// Terraform stops reading at the limit, so each result waits for the next, and the last has the warnings.
		var waiting list.ListResult
		wantsMore := true
		outcome, err := callOf(ctx).api.connection.Query(ctx, l.of.Engine(), query, func(found engine.Listed) bool {
			if waiting.Identity != nil {
				wantsMore = push(waiting)
			}
			waiting = l.result(ctx, req, found)
			return wantsMore
		})
		report(&waiting.Diagnostics, "list", l.of.Name, outcome, err)
		if wantsMore && (waiting.Identity != nil || len(waiting.Diagnostics) > 0) {
			push(waiting)
		}
	}
}

func (l servedList) result(ctx context.Context, req list.ListRequest, found engine.Listed) list.ListResult {
	result := req.NewListResult(ctx)
	result.DisplayName, result.Identity.Raw = found.Title, l.of.toIdentity(ctx, found.State)
	if req.IncludeResource {
		state := dump(l.of.Description, req.ResourceSchema.Type().TerraformType(ctx), found.State)
		result.Resource.Raw = callOf(ctx).server.configurable(ctx, l.of, state, dispensableInList)
	}
	return result
}
