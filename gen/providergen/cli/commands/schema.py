"""providergen schema"""

import click


@click.command()
def schema() -> None:
    """Print the config's JSON Schema, with which editors complete and check it."""
    import json

    from providergen.config import GeneralSettings

    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    whole = dialect | GeneralSettings.model_json_schema() | {"title": "providergen config"}
    click.echo(json.dumps(whole, indent=2))
