// An SDKv2 provider with generated resources beside it.
package main

import (
	"context"
	"log"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"
	"github.com/hashicorp/terraform-plugin-mux/tf5to6server"
	"github.com/hashicorp/terraform-plugin-mux/tf6muxserver"

	"example.com/host/internal/terraform/generated"
	"example.com/host/sdk"
)

func main() {
	ctx := context.Background()
	old, err := tf5to6server.UpgradeServer(ctx, sdk.Provider().GRPCProvider)
	if err != nil {
		log.Fatal(err)
	}
	mux, err := tf6muxserver.NewMuxServer(ctx, func() tfprotov6.ProviderServer { return old },
		generated.Beside(old, "1.0.0"))
	if err != nil {
		log.Fatal(err)
	}
	if err := tf6server.Serve("example.com/acme/acme", mux.ProviderServer); err != nil {
		log.Fatal(err)
	}
}
