"""The Go module acceptance/, which keeps the tests' dependencies out of the provider's."""

from jinja2 import Environment

from providergen.acceptance.configurations import acceptance_test
from providergen.acceptance.inputs import config_in_output
from providergen.emit.examples import hcl
from providergen.emit.terraform import plain_go, syntax
from providergen.emit.terraform.layout import HEADER, laid_out
from providergen.model import Resource
from providergen.naming import shortened
from providergen.rendering import templates
from providergen.sandbox.plan import Plan


def acceptance_files(plan: Plan) -> dict[str, str]:
    """The text of each file, by its path under the output folder."""
    environment = templates("acceptance", keep_trailing_newline=True)
    environment.filters |= {"quote": syntax.quote, "strings": syntax.strings, "hcl": hcl.quote}
    provider, root = plan.model.provider, plan.model.terraform.import_path
    files = plain_go.package_files(root, "acceptance") | plain_go.module_files(root, "acceptance")
    files["go.mod"] = plain_go.nested_go_mod(files["go.mod"], root)
    files["provider_gen_test.go"] = HEADER + environment.get_template("provider_test.go.j2").render(
        root=root, name=provider.name, endpoint=provider.environment["endpoint"]
    )
    for resource in plan.model.resources:
        files |= _of_resource(plan, resource, environment)
    return {f"acceptance/{path}": text for path, text in files.items()}


def _of_resource(plan: Plan, resource: Resource, environment: Environment) -> dict[str, str]:
    test, folder = acceptance_test(plan, resource.name), shortened(resource.name)
    source = environment.get_template("resource_test.go.j2").render(
        root=plan.model.terraform.import_path,
        function=syntax.exported(resource.name),
        folder=folder,
        resource=resource,
        test=test,
        can_destroy=resource.operations["delete"] or resource.wire.keep_on_destroy,
    )
    reads_config = any(
        "local.config." in text for text in (*test.needs, test.created, test.updated)
    )
    needs = environment.get_template("needs.tf.j2").render(
        variables=test.variables.values(),
        blocks=test.needs,
        config=config_in_output(plan.config) if reads_config else None,
    )
    files = {
        f"resource_{folder}_gen_test.go": HEADER + laid_out(source),
        f"testdata/{folder}/needs.tf": needs,
        f"testdata/{folder}/create.tf": test.created,
    }
    if test.updated:
        files[f"testdata/{folder}/update.tf"] = test.updated
    return files
