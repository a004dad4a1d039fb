package serve

import (
	"context"
	"errors"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
)

// Beside serves the generated resources and data sources, for terraform-plugin-mux to join with
// another server. The provider block stays that server's, and configures both.
func (p *Provider) Beside(other tfprotov6.ProviderServer, version string) tfprotov6.ProviderServer {
	return neighbour{p.newServer(&servedProvider{p, version}), other}
}

type neighbour struct {
	*server
	other tfprotov6.ProviderServer
}

// GetProviderSchema has no provider block, which the mux accepts in place of an identical one.
func (n neighbour) GetProviderSchema(
	ctx context.Context, req *tfprotov6.GetProviderSchemaRequest,
) (*tfprotov6.GetProviderSchemaResponse, error) {
	resp, err := n.server.GetProviderSchema(ctx, req)
	if err == nil {
		resp.Provider, resp.ProviderMeta = nil, nil
	}
	return resp, err
}

func (neighbour) ValidateProviderConfig(
	context.Context, *tfprotov6.ValidateProviderConfigRequest,
) (*tfprotov6.ValidateProviderConfigResponse, error) {
	return &tfprotov6.ValidateProviderConfigResponse{}, nil
}

func (n neighbour) ConfigureProvider(
	ctx context.Context, req *tfprotov6.ConfigureProviderRequest,
) (*tfprotov6.ConfigureProviderResponse, error) {
	described, err := n.other.GetProviderSchema(ctx, &tfprotov6.GetProviderSchemaRequest{})
	if err != nil || described.Provider == nil {
		return nil, errors.Join(errors.New("the other server has no schema for the provider block"), err)
	}
	return &tfprotov6.ConfigureProviderResponse{}, n.connect(ctx, req, described.Provider.ValueType())
}
