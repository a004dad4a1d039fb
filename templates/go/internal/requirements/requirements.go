// Package requirements makes "go mod tidy" keep the modules that a schema may come to need.
// Nothing imports it.
package requirements

import (
	// For attributes of type json.
	_ "github.com/hashicorp/terraform-plugin-framework-jsontypes/jsontypes"
	// For enums, ranges and patterns.
	_ "github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
)
