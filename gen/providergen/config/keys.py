"""The keys at the top of the config, and those for the targets, `lint` and `diff`."""

from typing import Annotated, Literal

from pydantic import AfterValidator, JsonValue, model_validator

from providergen.config.formats import ImportPath, Name, ProviderAddress
from providergen.config.provider_keys import ProviderEntry
from providergen.config.resource_keys import (
    ActionEntry,
    DataSourceEntry,
    EphemeralEntry,
    ResourceEntry,
)
from providergen.config.section import Section, key
from providergen.config.wire_keys import ApiEntry


class TerraformEntry(Section):
    import_path: ImportPath | None = key(None, "The Go import path of the `terraform/` folder.")
    packages_only: bool = key(False, "Write only packages, for a Go module of your own.")
    with_engine: bool = key(
        False, "With `packages_only`, also write working resources for your provider to register."
    )
    inherits_state: bool = key(
        False,
        "Leave alone the unconfigured values in state that SDKv2 wrote. Resources with blocks "
        "always do.",
    )
    blocks: bool = key(False, "Each object and list of objects that users can set is a block.")
    address: ProviderAddress | None = key(
        None, "The provider's source address, `HOST/NAMESPACE/NAME`."
    )
    docs_at_root: bool = key(
        False,
        "Write `docs/` and `examples/` at the top of the output folder, not in `terraform/`. "
        "The registries look for them at the top of a repository.",
    )
    acceptance_tests: bool = key(
        False, "Also write `acceptance/`, a Go module with a test for each resource."
    )

    @model_validator(mode="after")
    def _packages_need_a_path(self) -> "TerraformEntry":
        if self.packages_only and not self.import_path:
            raise ValueError("packages_only needs import_path, where your module holds them")
        if self.acceptance_tests and self.packages_only:
            raise ValueError("acceptance_tests needs a whole provider, and not packages_only")
        if self.with_engine and not self.packages_only:
            raise ValueError("with_engine needs packages_only; a whole provider has the engine")
        return self


class PulumiEntry(Section):
    schema_only: bool = key(False, "Write only `schema.json`, for a plugin of your own.")
    modules: bool = key(False, "Put each resource and function in the module of its tag.")
    shared_types: bool = key(
        False, "Give the computed objects of one schema one output type, named after that schema."
    )
    package: dict[str, JsonValue] = key(
        {}, "Further keys for the top of the schema, such as `pluginDownloadURL` and `language`."
    )

    @model_validator(mode="after")
    def _generated_keys_stay(self) -> "PulumiEntry":
        if "version" in self.package:
            raise ValueError('package cannot set version; build with -ldflags "-X main.version=…"')
        for name in ("name", "config", "provider", "resources", "functions", "types"):
            if name in self.package:
                raise ValueError(f"package cannot set {name}, which is generated")
        return self


class LintEntry(Section):
    rules: dict[str, Literal["error", "warning", "note", "off"]] = key(
        {}, "The severity of each rule."
    )
    fail_on: Literal["error", "warning", "note", "never"] = key(
        "error", "The lowest severity that makes `lint` exit with status 1."
    )
    baseline: str | None = key(None, "A file of known findings, which are not reported again.")


def _given(reason: str) -> str:
    if not reason.strip():
        raise ValueError("say why this change is acceptable")
    return reason.strip()


class Acceptance(Section):
    change: str = key(..., "The change, as `diff` names it.")
    reason: Annotated[str, AfterValidator(_given)] = key(..., "Why it is acceptable.")


class GeneralSettings(Section):
    spec: str | None = key(None, "A path or a URL. `SPEC` on the command line wins.")
    out: str | None = key(None, "The default output folder.")
    overlays: list[str] = key([], "OpenAPI Overlay files, applied in order before any `--overlay`.")
    observations: str | None = key(None, "The file that `probe` or `observe` wrote.")
    released: str | None = key(
        None, "The `model.json` of the last release, whose names and decisions stay."
    )
    discover: bool | None = key(
        None, "Also generate what is not listed. This is the default if nothing is listed."
    )
    provider: ProviderEntry = key(
        ProviderEntry, "The provider's name, attributes and authentication."
    )
    api: ApiEntry = key(
        ApiEntry, "How the whole API behaves. A resource's own keys win over these."
    )
    terraform: TerraformEntry = key(TerraformEntry, "Where the Go module lives.")
    pulumi: PulumiEntry = key(PulumiEntry, "The Pulumi package.")
    resources: dict[Name, ResourceEntry] = key({}, "Resources, by name.")
    data_sources: dict[Name, DataSourceEntry] = key({}, "Data sources, by name.")
    ephemeral_resources: dict[Name, EphemeralEntry] = key(
        {}, "Ephemeral resources, by name. Only those that are listed here are generated."
    )
    actions: dict[Name, ActionEntry] = key(
        {}, "Actions, by name. Only those that are listed here are generated."
    )
    lint: LintEntry = key(LintEntry, "What `lint` reports, and what makes it fail.")
    accept: list[Acceptance] = key([], "Breaking changes that `diff` accepts.")

    @property
    def discovers(self) -> bool:
        return not (self.resources or self.data_sources) if self.discover is None else self.discover

    @property
    def discovers_by_default(self) -> bool:
        """Naming one resource would then drop all the others, unless `discover: true` is added."""
        return self.discovers and self.discover is None
