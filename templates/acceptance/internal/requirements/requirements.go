// Package requirements makes "go mod tidy" keep the modules that a test or a schema may come to need.
// Nothing imports it.
package requirements

import (
	// For the tests.
	_ "github.com/hashicorp/terraform-plugin-go/tfprotov6"
	_ "github.com/hashicorp/terraform-plugin-testing/plancheck"

	// For the provider, and for what the Terraform module keeps.
	_ "providergen.invalid/terraform/internal/requirements"
	_ "providergen.invalid/terraform/internal/serve"
)
