// Package terraform is the Go that providergen copies into a provider, as a module that can be
// tested in place. Its folders are copied, less their tests; this file is not.
package terraform

// Generated code imports these, so "go mod tidy" has to keep them.
import (
	_ "github.com/hashicorp/terraform-plugin-framework-jsontypes/jsontypes"
	_ "github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	_ "github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"
)
