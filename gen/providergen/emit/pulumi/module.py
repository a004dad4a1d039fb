"""The Go module whose root builds the plugin."""

import re

from providergen.emit.go_requirements import with_requirements
from providergen.emit.pulumi.metadata import metadata
from providergen.emit.terraform import plain_go
from providergen.emit.terraform.layout import HEADER
from providergen.model import Model
from providergen.rendering import templates


def module_files(model: Model) -> dict[str, str]:
    """Its path lies under the Terraform module's, which lets it import that one's internals."""
    root = model.terraform.import_path
    files = plain_go.package_files(root, "pulumi") | plain_go.module_files(root, "pulumi")
    if model.provider.cloud_control:
        aws = plain_go.module_files(root, "cloudcontrol")
        files |= with_requirements(files, aws, is_direct=False)
    files["go.mod"] = _go_mod(files["go.mod"], root)
    main = templates("pulumi", keep_trailing_newline=True).get_template("main.go.j2")
    files["main.go"] = HEADER + main.render(name=model.provider.name, root=root)
    return files | {"metadata.json": metadata(model)}


def _go_mod(text: str, root: str) -> str:
    # Go takes a major version only from the end of a module's path.
    major = re.search(r"(?:/|^gopkg\.in/.*\.)v(\d+)$", root)
    text = text.replace(f"\t{root} v0.0.0", f"\t{root} v{major[1] if major else 0}.0.0")
    # In the order of `go mod tidy`, whatever the path.
    text = re.sub(r"(?m)(^\t.*\n)+", lambda block: _sorted_lines(block[0]), text, count=1)
    return text.replace("=> ../go", "=> ../terraform")


def _sorted_lines(text: str) -> str:
    return "".join(sorted(text.splitlines(keepends=True)))
