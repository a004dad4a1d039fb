"""providergen audit"""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING

import click

from providergen.cli import options
from providergen.cli.printing import note_credentials_left_out, print_warnings

if TYPE_CHECKING:
    from providergen.audit.published import Published
    from providergen.pipeline import Build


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
@options.form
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
    help="Print a config that keeps the published schema, and what users must still edit.",
)
@click.option(
    "-o",
    "--out",
    type=click.Path(),
    metavar="FILE",
    help="With --adopt, write the config to this new file.",
)
@click.option("-v", "--verbose", is_flag=True, help="Show every warning.")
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
    verbose: bool,
) -> None:
    """Compare a published provider with what SPEC gives."""
    from providergen.audit import findings
    from providergen.audit.published import read_published
    from providergen.audit.report.mismatches import audit_json, audit_markdown, audit_text
    from providergen.audit.totals import count_inputs
    from providergen.pipeline import build
    from providergen.report.failing import fails

    if out and not adopt:
        raise click.UsageError("--out names the config that --adopt writes, so it needs --adopt.")
    built = build(spec, config, name, overlays=overlays, allow_remote_refs=allow_remote_refs)
    published = read_published(schema, built.model.provider.name)
    print_warnings((w for w in built.warnings if w.rule != "renamed"), verbose)
    if adopt:
        _adopt(published, built, spec, overlays, form, out)
        return
    # A block is no fault. It matters only to those who move, and --adopt lists it for them.
    found = [
        placed for placed in findings.audit(published, built) if placed.mismatch.rule != "block"
    ]
    report = {"text": audit_text, "json": audit_json, "markdown": audit_markdown}[form]
    click.echo(report(found, built, count_inputs(published, built)))
    if fails((placed.mismatch.severity for placed in found), fail_on):
        raise click.exceptions.Exit(1)


def _adopt(
    published: "Published",
    built: "Build",
    spec: str | None,
    overlays: tuple[str, ...],
    form: str,
    out: str | None,
) -> None:
    from providergen.audit import findings
    from providergen.audit.adoption import adopted_config
    from providergen.audit.checks import checks
    from providergen.audit.relocating import relocated
    from providergen.audit.report.edits import edits_markdown, edits_text
    from providergen.audit.report.mismatches import audit_json
    from providergen.audit.totals import count_inputs
    from providergen.pipeline import rebuilt
    from providergen.report.layout import config_text
    from providergen.writer.single_file import save

    data, folder = adopted_config(published, built), Path(out).parent if out else Path()
    text = config_text(relocated(data, built.config, spec, overlays, folder))
    adopted = rebuilt(built, text, out or "the adopted config")
    edits = [placed for placed in findings.audit(published, adopted) if placed.mismatch.edit]
    guesses, inputs = list(checks(published, adopted)), count_inputs(published, adopted)
    note_credentials_left_out(spec or built.config.settings.spec)
    if out:
        save(out, text)
        click.echo(f"Wrote {out}. Next: providergen generate -c {shlex.quote(out)}", err=True)
    if form == "json":
        listed = [guess._asdict() | {"message": str(guess.message)} for guess in guesses]
        click.echo(audit_json(edits, adopted, inputs, guesses=listed, config=text))
    elif form == "markdown":
        click.echo(edits_markdown(edits, guesses, inputs, None if out else text))
    elif out:
        click.echo(edits_text(edits, guesses, inputs))
    else:
        click.echo("\n# ".join([text, *edits_text(edits, guesses, inputs).splitlines()]))
