"""Which packages a build of the provider compiles."""

import pytest

import providergen
import tofu
from small_specs import crud, obj, openapi

HOOK = """package provider

import (
    "example.com/terraform-provider-demo/datasource_widget"
    "example.com/terraform-provider-demo/internal/datasources"
)

var _, _ = datasources.WidgetDataSourceSchema, datasource_widget.WidgetModel{}
"""


@pytest.mark.targets
def test_a_data_sources_package_is_compiled_only_for_a_hook_that_imports_it(save, tmp_path):
    thing = obj("id", "name")
    providergen.generate(save(openapi(crud("/widgets", thing) | crud("/gears", thing))), tmp_path)
    module = tmp_path / "terraform"

    def compiled():
        paths = tofu.go("list", "-deps", ".", cwd=module).stdout.split()
        return [path.rpartition("/")[2] for path in paths if "-demo/datasource_" in path]

    assert compiled() == []
    (module / "internal/provider/hooks.go").write_text(HOOK)
    assert compiled() == ["datasource_widget"]
    tofu.go("vet", "./internal/provider", cwd=module)
