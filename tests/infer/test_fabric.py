"""Equinix's Fabric 4.13 spec, whose schemas serve requests and responses alike."""

import json

import pytest

import providergen
from conftest import ROOT
from corpus import FABRIC
from providergen.model import walk
from small_specs import attributes


@pytest.fixture(scope="module")
def fabric(shared):
    return providergen.build(shared / FABRIC, name="equinix")


def test_finds_the_resources_and_nothing_else(fabric):
    assert [resource.name for resource in fabric.model.resources] == [
        *("connection", "connection_route_filter", "network", "port", "route_filter"),
        *("route_filter_rule", "router", "routing_protocol", "service_profile", "service_token"),
        "time_service",
    ]


def test_the_router_with_no_config(fabric):
    router = attributes(fabric, "router")
    for path in ("state", "change_log", "equinix_asn"):
        assert router[path].flag == "computed"
    for path in (
        "location.metro_code",
        "package.code",
        "project.project_id",
        "account.account_number",
    ):
        assert router[path].flag == "required"
    for path in ("name", "package.code", "notifications"):
        assert (router[path].replace, router[path].replace_certainty) == (False, "inferred")


def test_what_the_spec_cannot_tell_blocks_nothing_and_is_listed_as_a_guess(fabric):
    """The server sets the first three and cannot update the rest. Only a probe shows that."""
    router = attributes(fabric, "router")
    flags = {"location.metro_name": "optional", "location.region": "optional"}
    for path, flag in (flags | {"order.order_id": "optional_computed"}).items():
        assert (router[path].flag, "flag" in router[path].guesses) == (flag, True)
    for path in ("location", "account", "project"):
        assert (router[path].replace, "replace" in router[path].guesses) == (False, True)


def test_shared_schemas_are_judged_by_place(fabric):
    assert attributes(fabric, "service_token")["uuid"].flag == "computed"
    assert attributes(fabric, "connection")["z_side.access_point.profile.type"].flag != "computed"


def test_shapes_stay_small_and_sets_hold_scalars(fabric):
    for resource in fabric.model.resources:
        found = [attribute for _, attribute in walk(resource.attributes)]
        assert len(found) <= 500
        assert not any(attribute.attributes for attribute in found if attribute.type == "set")


def test_every_flag_has_a_reason_that_can_be_found(fabric):
    for resource in (*fabric.model.resources, *fabric.model.data_sources):
        for _, attribute in walk(resource.attributes):
            reasons = [r for r in attribute.reasons if r.about == "flag" and not r.overruled]
            assert fabric.position(reasons[0])[1] > 1
            if attribute.flag == "optional_computed":
                assert "server_fills" in {reason.claim for reason in reasons}


def test_the_committed_config_gives_the_router_the_vendors_flags(shared):
    labels = json.loads((shared / FABRIC).with_name("labels.json").read_text())
    wanted = labels["equinix_fabric_cloud_router"]["flags"] | {"uuid": "computed"}
    router = attributes(
        providergen.build(shared / FABRIC, ROOT / "specs/fabric/config.yaml"), "router"
    )
    assert {
        path: router[path].flag.replace("optional_computed", "optional") for path in wanted
    } == wanted
