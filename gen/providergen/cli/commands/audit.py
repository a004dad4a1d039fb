"""providergen audit"""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from providergen.cli import options
from providergen.cli.printing import print_warnings
from providergen.findings import Severity, unusable

if TYPE_CHECKING:
    from providergen.pipeline import Build
    from providergen.review.audit.published import Published


@click.command()
@options.spec
@click.option(
    "--schema",
    required=True,
    type=click.Path(readable=False),
    metavar="FILE",
    help="What `terraform providers schema -json` prints for the published provider.",
)
@options.config
@options.name
@options.overlays
@options.allow_remote_refs
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "json", "markdown"]),
    default="text",
    show_default=True,
)
@click.option(
    "--fail-on",
    type=click.Choice(["error", "warning", "note", "never"]),
    default="error",
    show_default=True,
    help="Exit with status 1 on a finding of this severity or worse.",
)
@click.option(
    "--adopt",
    is_flag=True,
    help="Print a config that keeps the published names and flags, and what users must still edit.",
)
@click.option(
    "-o",
    "--out",
    type=click.Path(),
    metavar="FILE",
    help="With --adopt, write the config to this new file.",
)
def audit(
    spec: str | None,
    schema: str,
    config: str | None,
    name: str | None,
    overlays: tuple[str, ...],
    allow_remote_refs: bool,
    form: str,
    fail_on: str,
    adopt: bool,
    out: str | None,
) -> None:
    """Compare a published provider with what SPEC gives."""
    from providergen.pipeline import build
    from providergen.report.audit_report import audit_json, audit_markdown, audit_text
    from providergen.review.audit import findings
    from providergen.review.audit.published import read_published

    if out and not adopt:
        raise click.UsageError("--out names the config that --adopt writes, so it needs --adopt.")
    built = build(spec, config, name, overlays=overlays, allow_remote_refs=allow_remote_refs)
    published = read_published(schema, built.model.provider.name)
    print_warnings((w for w in built.warnings if w.rule != "renamed"), verbose=False)
    if adopt:
        _adopt(published, built, spec, overlays, form, out)
        return
    # A block is no fault. It matters only to those who move, and --adopt lists it for them.
    found = [each for each in findings.audit(published, built) if each.mismatch.rule != "block"]
    report = {"text": audit_text, "json": audit_json, "markdown": audit_markdown}[form]
    click.echo(report(found, built))
    failing = (
        [] if fail_on == "never" else list(Severity)[: list(Severity).index(Severity(fail_on)) + 1]
    )
    if any(each.mismatch.severity in failing for each in found):
        raise click.exceptions.Exit(1)


def _adopt(
    published: "Published",
    built: "Build",
    spec: str | None,
    overlays: tuple[str, ...],
    form: str,
    out: str | None,
) -> None:
    from providergen.report.audit_report import audit_json, edits_markdown, edits_text
    from providergen.report.layout import config_text
    from providergen.review.audit import findings
    from providergen.review.audit.adoption import adopted_config
    from providergen.review.audit.rebuilding import rebuilt, relocated

    data, folder = adopted_config(published, built), Path(out).parent if out else Path()
    text = config_text(relocated(data, built._inference.config, spec, overlays, folder))
    adopted = rebuilt(built, text, out or "the adopted config")
    edits = [each for each in findings.audit(published, adopted) if each.mismatch.edit]
    if out:
        _write_new(out, text)
    if form == "json":
        click.echo(audit_json(edits, adopted, config=text))
    elif form == "markdown":
        click.echo(edits_markdown(edits, None if out else text))
    elif out:
        click.echo(edits_text(edits))
    else:
        click.echo("\n# ".join([text, *edits_text(edits).splitlines()]))


def _write_new(out: str, text: str) -> None:
    try:
        Path(out).parent.mkdir(parents=True, exist_ok=True)
        with Path(out).open("x", encoding="utf-8") as stream:
            stream.write(text)
    except OSError as error:
        raise unusable("output", f"cannot write the config: {error.strerror}.", out) from error
    click.echo(f"Wrote {out}. Next: providergen generate -c {out}", err=True)
