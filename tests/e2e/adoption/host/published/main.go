// The provider as it was before providergen.
package main

import (
	"github.com/hashicorp/terraform-plugin-sdk/v2/plugin"

	"example.com/host/sdk"
)

func main() {
	plugin.Serve(&plugin.ServeOpts{ProviderFunc: sdk.Provider})
}
