package serve

import (
	"context"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/identityschema"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"providergen.invalid/terraform/internal/api"
	"providergen.invalid/terraform/internal/value"
	"providergen.invalid/terraform/internal/wire"
)

// Identity is what Terraform stores beside a resource's state, and takes in an import block.
type Identity struct {
	Version int64
	// Parts maps each of its attributes to the dotted path of the resource's.
	Parts map[string]string
}

// An identity cannot be empty, so that of a resource with no parts is this constant.
const singletonPart, singletonValue = "id", "singleton"

func (r *Resource) identitySchema() identityschema.Schema {
	attributes := map[string]identityschema.Attribute{}
	for name, path := range r.Identity.Parts {
		required := slices.Contains(r.Description.Identity, path)
		switch r.Description.Attribute(path).Type {
		case api.Integer, api.Number:
			attributes[name] = identityschema.NumberAttribute{RequiredForImport: required, OptionalForImport: !required}
		case api.Boolean:
			attributes[name] = identityschema.BoolAttribute{RequiredForImport: required, OptionalForImport: !required}
		default:
			attributes[name] = identityschema.StringAttribute{RequiredForImport: required, OptionalForImport: !required}
		}
	}
	if len(attributes) == 0 {
		attributes[singletonPart] = identityschema.StringAttribute{OptionalForImport: true}
	}
	return identityschema.Schema{Version: r.Identity.Version, Attributes: attributes}
}

// toIdentity takes the identity from a state. A part that the state lacks is null.
func (r *Resource) toIdentity(ctx context.Context, state any) tftypes.Value {
	identity := value.Object{}
	for name, path := range r.Identity.Parts {
		if v := value.AtPath(state, path); value.IsSet(v) {
			identity[name] = v
		}
	}
	if len(r.Identity.Parts) == 0 {
		identity[singletonPart] = singletonValue
	}
	return toTerraform(r.identitySchema().Type().TerraformType(ctx), identity)
}

// fromIdentity is the reverse of toIdentity.
func (r *Resource) fromIdentity(identity any) any {
	var state any = value.Object{}
	for name, path := range r.Identity.Parts {
		if v := wire.Scalar(r.Description.Attribute(path).Type, value.At(identity, name)); v != nil {
			state = value.With(state, value.Steps(path), v)
		}
	}
	return state
}

// identifiedResource is a resource with an identity. That is always made from the state, and never read back.
type identifiedResource struct {
	*servedResource
}

var _ resource.ResourceWithIdentity = identifiedResource{}

func (r identifiedResource) Metadata(
	ctx context.Context, req resource.MetadataRequest, resp *resource.MetadataResponse,
) {
	r.servedResource.Metadata(ctx, req, resp)
	// A rename changes it, and so may any update on an API that then gives a new id.
	resp.ResourceBehavior.MutableIdentity = true
}

func (r identifiedResource) IdentitySchema(
	_ context.Context, _ resource.IdentitySchemaRequest, resp *resource.IdentitySchemaResponse,
) {
	resp.IdentitySchema = r.of.identitySchema()
}

func (r identifiedResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	r.servedResource.Create(ctx, req, resp)
	r.identify(ctx, resp.Identity, resp.State)
}

func (r identifiedResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	r.servedResource.Update(ctx, req, resp)
	r.identify(ctx, resp.Identity, resp.State)
}

func (r identifiedResource) ImportState(
	ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse,
) {
	r.servedResource.ImportState(ctx, req, resp)
	r.identify(ctx, resp.Identity, resp.State)
}

func (r identifiedResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	r.servedResource.Read(ctx, req, resp)
	if resp.State.Raw.IsNull() {
		// The framework wants an identity even for what has gone.
		r.identify(ctx, resp.Identity, req.State)
	} else {
		r.identify(ctx, resp.Identity, resp.State)
	}
}

func (r identifiedResource) identify(ctx context.Context, identity *tfsdk.ResourceIdentity, state tfsdk.State) {
	if identity == nil || state.Raw.IsNull() {
		return
	}
	identity.Raw = r.of.toIdentity(ctx, load(r.of.Description, state.Raw))
	if !identity.Raw.IsFullyNull() {
		return
	}
	// The framework refuses that, and state may have no part yet, as after a create that got no answer.
	var blank any
	for _, path := range r.of.Identity.Parts {
		blank = value.With(blank, value.Steps(path), zeroOf(r.of.Description.Attribute(path).Type))
	}
	identity.Raw = r.of.toIdentity(ctx, blank)
}

func zeroOf(t api.Type) any {
	if t == api.String {
		return ""
	}
	return wire.Scalar(t, "0")
}

// UpgradeResourceIdentity takes an identity of any earlier version, also another provider's. It keeps the
// parts that still fit. The next read makes the whole anew from the state.
func (s *server) UpgradeResourceIdentity(
	ctx context.Context, req *tfprotov6.UpgradeResourceIdentityRequest,
) (*tfprotov6.UpgradeResourceIdentityResponse, error) {
	r := s.resources[req.TypeName]
	if r == nil || r.Identity == nil {
		return s.framework.UpgradeResourceIdentity(ctx, req)
	}
	var stored any
	if req.RawIdentity != nil {
		// State from before identities has none to parse.
		stored, _ = value.Parse(req.RawIdentity.JSON)
	}
	identity, err := r.identityData(ctx, r.fromIdentity(stored))
	return &tfprotov6.UpgradeResourceIdentityResponse{UpgradedIdentity: identity}, err
}

func (r *Resource) identityData(ctx context.Context, state any) (*tfprotov6.ResourceIdentityData, error) {
	identity := r.toIdentity(ctx, state)
	data, err := tfprotov6.NewDynamicValue(identity.Type(), identity)
	return &tfprotov6.ResourceIdentityData{IdentityData: &data}, err
}
