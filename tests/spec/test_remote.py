"""Specs by URL, and what a `$ref` may reach. Every server is one that the test starts."""

import gzip
import json

import pytest

import providergen
from providergen import InputError, limits
from providergen.emit import emit
from small_specs import INTEGER, STRING, attributes, built, save, warnings, widgets
from spec_server import AUTH, serving

pytestmark = pytest.mark.usefixtures("spec_credentials")


@pytest.fixture
def other():
    yield from serving()


def fetch(url, **options):
    return providergen.build(url, name="demo", **options)


def test_a_url_gives_the_same_model_as_files(tmp_path, home):
    spec = widgets(size={"$ref": "../parts/size.json"})
    home.page("/parts/size.json", INTEGER)
    save(tmp_path / "parts" / "size.json", INTEGER)
    result = fetch(home.page("/api/1.0", spec))
    assert attributes(result)["size"].type == "integer"
    assert result.model == built(tmp_path / "api", spec).model
    assert home.seen == dict.fromkeys(["/api/1.0", "/parts/size.json"], "Bearer made-up")


def test_a_config_can_hold_the_url(tmp_path, home):
    config = save(tmp_path / "config.yaml", {"spec": home.page("/spec", widgets())})
    assert "name" in attributes(fetch(None, config=str(config)))


def test_another_origin_is_not_contacted(home, other):
    result = fetch(home.page("/spec", widgets(size={"$ref": other.page("/size", INTEGER)})))
    assert ("size" in attributes(result), other.seen) == (False, {})
    assert "--allow-remote-refs" in warnings(result)


def test_a_redirect_does_not_lead_a_reference_to_another_origin(home, other):
    home.redirect("/size", other.page("/size", INTEGER))
    result = fetch(home.page("/spec", widgets(size={"$ref": "size"})))
    assert ("size" in attributes(result), other.seen) == (False, {})


def test_the_flag_allows_another_origin_but_keeps_the_header_from_it(home, other):
    url = home.page("/spec", widgets(size={"$ref": other.page("/size", INTEGER)}))
    assert attributes(fetch(url, allow_remote_refs=True))["size"].type == "integer"
    assert other.seen == {"/size": None}


def test_a_spec_that_has_moved_is_read_whole_without_the_header(home, other):
    other.page("/size", INTEGER)
    url = home.redirect("/spec", other.page("/moved", widgets(size={"$ref": "size"})))
    assert attributes(fetch(url))["size"].type == "integer"
    assert other.seen == {"/moved": None, "/size": None}


def test_a_local_spec_needs_the_flag_for_any_url(tmp_path, other):
    spec = widgets(size={"$ref": other.page("/size", INTEGER)})
    assert ("size" in attributes(built(tmp_path, spec)), other.seen) == (False, {})
    assert "size" in attributes(built(tmp_path, spec, allow_remote_refs=True))
    assert other.seen == {"/size": None}


@pytest.mark.parametrize("spelling", ["file://{}", "{}", "size.json"])
def test_a_remote_spec_never_reads_a_local_file(tmp_path, monkeypatch, home, spelling):
    monkeypatch.chdir(tmp_path)
    target = spelling.format(save(tmp_path / "size.json", INTEGER))
    result = fetch(home.page("/spec", widgets(size={"$ref": target})), allow_remote_refs=True)
    assert "size" not in attributes(result)
    assert "widget.size: $ref" in warnings(result)


@pytest.mark.parametrize("spelling", ["file://{}", "{}", "%2F{}"])
def test_an_absolute_file_reference_is_refused(tmp_path, spelling):
    target = spelling.format(save(tmp_path / "size.json", INTEGER))
    result = built(tmp_path, widgets(size={"$ref": target}), allow_remote_refs=True)
    assert "size" not in attributes(result)
    assert "is refused" in warnings(result)


def test_credentials_in_the_url_reach_no_message_or_file(home):
    url = home.page("/spec?key=hush", widgets(size={"$ref": "gone"})).replace("//", "//me:hush@")
    result = fetch(url)
    assert "/spec:" in warnings(result)
    assert "hush" not in warnings(result) + emit(result.model, "model")["model.json"]


def test_a_header_that_cannot_be_sent_is_not_quoted(monkeypatch, home):
    monkeypatch.setenv(AUTH, "Bearer hush\nmore")
    with pytest.raises(InputError, match="illegal character") as refusal:
        fetch(home.page("/spec", widgets()))
    assert "hush" not in str(refusal.value)


@pytest.mark.parametrize(("status", "cause"), [(404, "answered 404"), (401, AUTH)])
def test_a_refusal_by_the_server_is_explained(home, status, cause):
    with pytest.raises(InputError, match=cause):
        fetch(home.page("/spec", status=status))


def test_endless_redirects_end(home):
    with pytest.raises(InputError, match="redirects"):
        fetch(home.redirect("/spec", "/spec"))


def test_a_silent_server_times_out(monkeypatch, home):
    monkeypatch.setattr(limits, "DOWNLOAD_SECONDS", 0.1)
    with pytest.raises(InputError, match="timed out"):
        fetch(home.page("/spec", status=None))


def test_the_size_limit_counts_inflated_bytes(monkeypatch, home):
    body = gzip.compress(json.dumps(widgets()).encode() + b" " * 100_000)
    url = home.page("/spec", body, headers={"Content-Encoding": "gzip"})
    assert "name" in attributes(fetch(url))
    monkeypatch.setattr(limits, "TOTAL_BYTES", 50_000)
    with pytest.raises(InputError, match="larger than the limit"):
        fetch(url)


def test_layers_of_compression_are_refused(home):
    body = gzip.compress(gzip.compress(json.dumps(widgets()).encode()))
    with pytest.raises(InputError, match="encoding"):
        fetch(home.page("/spec", body, headers={"Content-Encoding": "gzip, gzip"}))


def test_sarif_gives_a_url_as_a_relative_path(cli, home):
    sarif = cli("lint", home.page("/v1/spec", widgets(password=STRING)), "--format", "sarif").stdout
    (result,) = json.loads(sarif)["runs"][0]["results"]
    place = result["locations"][0]["physicalLocation"]
    assert place["artifactLocation"]["uri"] == "127.0.0.1/v1/spec"
