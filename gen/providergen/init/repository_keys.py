"""What a repository's config must say for the registries, Go and Pulumi to find its files."""

from providergen.explain.config_edit import ConfigKeys
from providergen.pipeline import Build


def repository_keys(built: Build, namespace: str | None) -> ConfigKeys:
    """What the config says already stays, unless `namespace` names an account."""
    settings, name = built.config.settings, built.model.provider.name
    address, import_path = settings.terraform.address, settings.terraform.import_path
    package = settings.pulumi.package
    if namespace:
        address, import_path, package = None, None, {}
    account = namespace or (address.split("/")[1] if address else name)
    repository = f"{account}/terraform-provider-{name}"
    terraform = {
        "address": address or f"registry.terraform.io/{account.lower()}/{name}",
        "import_path": import_path or f"github.com/{repository}/terraform",
        "docs_at_root": True,
    }
    is_unsaid = "acceptance_tests" not in settings.terraform.model_fields_set
    if is_unsaid and built.model.resources and not built.api.is_cloud_control:
        terraform["acceptance_tests"] = True
    keys: ConfigKeys = {"out": ".", "terraform": terraform}
    if not settings.pulumi.schema_only:
        ours = _pulumi_package(repository, name)
        pulumi: ConfigKeys = {"package": {key: ours[key] for key in ours if key not in package}}
        # These would rename what has been released. From now on, each release holds their names.
        for key in "modules", "shared_types":
            if not settings.released and key not in settings.pulumi.model_fields_set:
                pulumi[key] = True
        keys["pulumi"] = pulumi
    return keys


def _pulumi_package(repository: str, name: str) -> ConfigKeys:
    go_path = f"github.com/{repository}/sdk/go/{name.replace('-', '')}"
    return {
        "repository": f"https://github.com/{repository}",
        "pluginDownloadURL": f"github://api.github.com/{repository}",
        "language": {
            "go": {"importBasePath": go_path, "respectSchemaVersion": True},
            # Left to itself, Pulumi would put the package in its own scope.
            "nodejs": {"packageName": f"pulumi-{name}", "respectSchemaVersion": True},
            "python": {"respectSchemaVersion": True},
        },
    }
