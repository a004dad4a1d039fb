package serve

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"

	"providergen.invalid/terraform/internal/engine"
)

func report(diags *diag.Diagnostics, verb, name string, result engine.Result, err error) {
	add(diags, diag.NewWarningDiagnostic, result.Warnings)
	if err != nil {
		diags.AddError(fmt.Sprintf("Cannot %s %s", verb, name), err.Error())
	}
}

// isHosted adds an error for the provider's maintainer, if it is false.
func isHosted(ctx context.Context, diags *diag.Diagnostics, name string) bool {
	if callOf(ctx) == nil {
		diags.AddError("The provider is not served as "+name+" needs",
			"A provider with generated resources or data sources must be served by generated.NewProtocol6, in place "+
				"of providerserver.NewProtocol6 or providerserver.Serve.")
	}
	return callOf(ctx) != nil
}

func add[D diag.Diagnostic](
	diags *diag.Diagnostics, severity func(summary, detail string) D, messages []engine.Diagnostic,
) {
	for _, message := range messages {
		var converted diag.Diagnostic = severity(message.Summary, message.Detail)
		if message.Attribute != "" {
			converted = diag.WithPath(path.Root(message.Attribute), converted)
		}
		diags.Append(converted)
	}
}
