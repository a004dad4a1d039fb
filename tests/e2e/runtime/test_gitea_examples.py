"""The registry examples of specs/gitea, as they are written, on a real Gitea."""

from pathlib import Path

import pytest

import providergen
import tofu

pytestmark = [pytest.mark.targets, pytest.mark.slow]

CONFIG = Path(__file__).parents[3] / "specs/gitea/config.yaml"


def test_each_example_applies(gitea, tmp_path):
    providergen.generate(gitea.spec, tmp_path, CONFIG, targets=["model", "terraform"])
    provider = tofu.build(tmp_path)
    examples = sorted(tmp_path.glob("terraform/examples/resources/*/resource.tf"))
    assert len(examples) == 6
    for example in examples:
        space = provider.workspace(
            GITEA_ENDPOINT=gitea.api,
            GITEA_API_KEY=gitea.token,
            TF_VAR_webhook_config_url=gitea.url,
            TF_VAR_webhook_config_content_type="json",
        )
        space.settle(example.read_text())
        assert space.apply("-destroy") == []
