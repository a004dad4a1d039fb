"""Files that are built into the provider, so that it calls the API through the probe's gate."""

from providergen.emit.terraform import plain_go, syntax
from providergen.model import Model
from providergen.rendering import templates
from providergen.sandbox.caller import CALLS_IN_A_STEP


def gate_files(model: Model, endpoint: str, rate: float, resources: int) -> dict[str, str]:
    root = model.terraform.import_path
    hook = templates("verify").get_template("gated.go.j2")
    return {
        "providergen_gate.go": plain_go.root_file("caller_gate.go", root),
        "providergen_gated.go": hook.render(
            provider=syntax.quote(f"{root}/internal/provider"),
            endpoint=syntax.quote(endpoint),
            rate=rate,
            calls=CALLS_IN_A_STEP * resources,
        ),
    }
