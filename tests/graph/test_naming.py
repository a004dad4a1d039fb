import pytest

from small_specs import STRING, attributes, built, crud, obj, openapi, widgets


def names(folder, *collections):
    operations = {}
    for number, collection in enumerate(collections):
        operations |= crud(collection, obj("id", f"field{number}"))
    found = built(folder, openapi(operations)).model.resources
    by_path = {resource.operations["create"].path: resource.name for resource in found}
    return [by_path[collection] for collection in collections]


@pytest.mark.parametrize(
    ("collection", "name"),
    [
        ("/shop/v4/routeFilters", "route_filter"),
        ("/api/v1/dns-records", "dns_record"),
        ("/policies", "policy"),
        ("/ip_addresses", "ip_address"),
        ("/aliases", "alias"),
        ("/statuses", "status"),
        ("/time-series", "time_series"),
        ("/shops", "shop"),
        ("/scenarios", "scenario"),
        ("/shelves", "shelf"),
        ("/VLANs", "vlan"),
        ("/inventory/sites", "inventory_site"),
        ("/help-desk/desk-agents", "help_desk_agent"),
        ("/providers/Acme.Shop/tills", "till"),
        ("/shop/v4/keys", "key"),
        ("/user/keys", "user_key"),
        ("/cdn/endpoints", "cdn_endpoint"),
        ("/models/api_keys", "model_api_key"),
        ("/apis/{api}/schemas", "api_schema"),
        ("/repos/{repo}/hooks", "repo_hook"),
        ("/repos/{repo}/git/tags", "git_tag"),
        ("/clusters/{cluster}/node_pools", "node_pool"),
        ("/domains/{domain}/domain_records", "domain_record"),
        ("/zones/{zone}/disks", "disk"),
        ("/3d-models", "n_3d_model"),
        ("/" + "long" * 100, "long" * 25),
    ],
)
def test_a_resource_is_named_after_its_path(tmp_path, collection, name):
    assert names(tmp_path, collection) == [name]


@pytest.mark.parametrize(
    "expected",
    [
        {"/labels": "label", "/projects/{p}/labels": "project_label"},
        {"/racks/ports": "rack_port", "/virtual/ports": "virtual_port"},
        {
            "/orgs/{o}/actions/secrets": "org_action_secret",
            "/repos/{r}/actions/secrets": "repo_action_secret",
        },
        {"/v1/disks": "disk_v1", "/v2beta1/disks": "disk_v2beta1"},
        {"/vpc_links": "vpc_link", "/vpcs/{vpc}/links": "vpc_link_by_vpc"},
        {"/data-sets": "data_set", "/datasets": "dataset_2"},
    ],
)
def test_rivals_are_told_apart_by_what_differs(tmp_path, expected):
    assert names(tmp_path, *expected) == list(expected.values())


def test_an_unrelated_resource_changes_no_name(tmp_path):
    before = ("/repos/{r}/hooks", "/user/keys", "/sites")
    more = ("/hooks", "/keys", "/orgs/{o}/hooks", "/regions/{r}/site_groups")
    assert names(tmp_path, *before, *more)[:3] == names(tmp_path, *before)


@pytest.mark.parametrize(
    ("wire_name", "name"),
    [
        ("vlanCTag", "vlan_c_tag"),
        ("customerIPv4Address", "customer_ipv4_address"),
        ("HTTPProxy", "http_proxy"),
        ("subnetIDs", "subnet_ids"),
        ("x-rate.limit", "x_rate_limit"),
        ("_links", "links"),
        ("+1", "plus_1"),
        ("2fa", "n_2fa"),
        ("crème", "creme"),
        ("名前", "u540d_u524d"),
        ("***", "unnamed"),
    ],
)
def test_an_attribute_has_a_legal_name_and_keeps_its_wire_name(tmp_path, wire_name, name):
    found = attributes(built(tmp_path, widgets(**{wire_name: STRING})))
    assert found[name].wire_name == wire_name
