"""providergen lint"""

import shutil
from pathlib import Path
from pkgutil import resolve_name

import click

from providergen.cli import options
from providergen.cli.printing import print_findings
from providergen.findings import printable, unusable

_FORMATS = {
    "text": "text:terminal",
    "json": "data:as_json",
    "markdown": "text:markdown",
    "sarif": "data:sarif",
    "html": "page:page",
}
_BY_SUFFIX = {
    ".json": "json",
    ".md": "markdown",
    ".sarif": "sarif",
    ".html": "html",
    ".htm": "html",
}
_FILE = click.Path(dir_okay=False, readable=False)


@click.command()
@options.spec
@options.config
@click.option(
    "--format",
    "form",
    type=click.Choice(list(_FORMATS)),
    help="By default, what the extension of --out implies, or else text.",
)
@click.option("-o", "--out", type=_FILE, help="Write the report to this file.")
@click.option(
    "--fail-on",
    type=click.Choice(["error", "warning", "note", "never"]),
    help="Exit with status 1 on a finding of this severity or worse.  [default: error]",
)
@click.option("--baseline", type=_FILE, help="Leave out the findings that this file holds.")
@click.option("--update-baseline", is_flag=True, help="Record today's findings in the baseline.")
@click.option(
    "--fix-overlay",
    type=_FILE,
    help="Write an OpenAPI Overlay with the keywords that the spec lacks.",
)
@options.overlays
@options.allow_remote_refs
def lint(
    spec: str | None,
    config: str | None,
    form: str | None,
    out: str | None,
    fail_on: str | None,
    baseline: str | None,
    update_baseline: bool,
    fix_overlay: str | None,
    overlays: tuple[str, ...],
    allow_remote_refs: bool,
) -> None:
    """Report what in SPEC makes providers and SDKs wrong, and how to fix it."""
    from providergen.lint import baseline as baselines
    from providergen.lint import lint as run
    from providergen.lint import overlay
    from providergen.lint.report.recognising import is_lint_report
    from providergen.lint.report.summary import Summary
    from providergen.lint.report.text import overlay_summary
    from providergen.pipeline import Build, build
    from providergen.report.failing import fails
    from providergen.writer.single_file import check_replaceable, save

    def built(*more: Path) -> Build:
        amended = [*overlays, *map(str, more)]
        return build(spec, config, "lint", overlays=amended, allow_remote_refs=allow_remote_refs)

    if out:
        check_replaceable(out, is_lint_report)
    result = run(built())
    loaded = result.build.config
    settings = loaded.settings.lint
    baseline = baseline or (settings.baseline and loaded.locate(settings.baseline))
    if update_baseline and not baseline:
        raise click.UsageError(
            "--update-baseline needs --baseline, or lint.baseline in the config."
        )
    inputs = [document.name for document in result.build.documents]
    _check_apart(
        [
            *inputs,
            *overlays,
            *map(loaded.locate, loaded.settings.overlays),
        ],
        [baseline, fix_overlay, out],
    )
    print_findings(
        w for w in result.build.warnings if w.rule in ("overlay-no-match", "refused-ref")
    )

    if baseline and update_baseline:
        save(baseline, baselines.baseline_text(result), replaces=baselines.is_baseline)
        click.echo(f"Wrote {printable(baseline)}.", err=True)
    if baseline:
        result = baselines.without_known(result, baseline)
    if fix_overlay:
        fixes = overlay.fix_overlay(result, built)
        # An overlay is there to be edited, so one that differs may hold someone's work.
        save(fix_overlay, fixes.text)

    form = form or _BY_SUFFIX.get(Path(out or "").suffix.lower(), "text")
    report: str = resolve_name(f"providergen.lint.report.{_FORMATS[form]}")(result)
    if out:
        save(out, click.unstyle(report), replaces=is_lint_report)
        click.echo(f"Wrote {printable(out)}: {Summary(result).tally}", err=True)
    elif form != "text":
        click.echo(report.encode(errors="replace"), nl=False)
    elif report.count("\n") > shutil.get_terminal_size().lines:
        click.echo_via_pager(report.rstrip())  # What matters most is at the top.
    else:
        click.echo(report, nl=False)
    if fix_overlay:
        click.echo(overlay_summary(result, fixes, fix_overlay), err=True)
    if fails((finding.severity for finding in result.findings), fail_on or settings.fail_on):
        raise click.exceptions.Exit(1)


def _check_apart(inputs: list[str], outputs: list[str | None]) -> None:
    taken = {Path(name).resolve() for name in inputs}
    for name in filter(None, outputs):
        if Path(name).resolve() in taken:
            raise unusable("output", "this run already uses this file. Name another.", name)
        taken.add(Path(name).resolve())
