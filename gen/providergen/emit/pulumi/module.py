"""The Go module whose root builds the plugin."""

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
    files["go.mod"] = plain_go.nested_go_mod(files["go.mod"], root)
    main = templates("pulumi", keep_trailing_newline=True).get_template("main.go.j2")
    files["main.go"] = HEADER + main.render(name=model.provider.name, root=root)
    return files | {"metadata.json": metadata(model)}
