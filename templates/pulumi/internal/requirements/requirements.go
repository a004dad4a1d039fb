// Package requirements makes "go mod tidy" keep the modules that a schema may come to need.
// Nothing imports it.
package requirements

// The Terraform module lists them.
import _ "providergen.invalid/terraform/internal/requirements"
