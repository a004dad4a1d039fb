"""A provider from CloudFormation schemas under OpenTofu, against our own strict mock."""

import json

import pytest

import tofu

from .conftest import built
from .servers import KEYS, REGION, SESSION_TOKEN, Refusal

pytestmark = pytest.mark.targets

STAGE, WIDGET = "AWS::ApiGateway::Stage", "AWS::Shop::Widget"
IT = "aws_shop_widget.it"


def stage(*lines):
    body = "\n".join(['rest_api_id = "api"', 'stage_name = "prod"', *lines])
    return f'resource "aws_api_gateway_stage" "it" {{\n{body}\n}}\n'


def widget(*lines):
    body = "\n".join(['name = "w"', *lines])
    return f'resource "aws_shop_widget" "it" {{\n{body}\n}}\n'


def applied(space, configuration):
    space.configure(configuration)
    return space.apply()


def test_a_stage_gains_a_tag_loses_it_is_imported_and_is_destroyed(space, aws):
    address = "aws_api_gateway_stage.it"
    assert space.settle(stage("tags = []")) == {address: "create"}
    replace = [{"op": "replace", "path": "/Tags", "value": []}]
    call = {"TypeName": STAGE, "Identifier": "api|prod", "ClientToken": "x"}
    with pytest.raises(Refusal):
        aws.UpdateResource(call | {"PatchDocument": json.dumps(replace)})

    space.settle(stage('tags = [{ key = "a", value = "b" }]'))
    assert aws.objects(STAGE)["api|prod"]["Tags"] == [{"Key": "a", "Value": "b"}]
    space.settle(stage())
    assert aws.patches() == [
        [{"op": "add", "path": "/Tags", "value": [{"Key": "a", "Value": "b"}]}],
        [{"op": "remove", "path": "/Tags"}],
    ]
    assert space.state(address)["id"] == "api|prod"
    space.reimport(address, "api|prod")
    assert space.pending() == {}
    assert (space.apply("-destroy"), aws.stored) == ([], {})
    assert set(aws.signers) == {("ENVIRONMENT", REGION, None)}


def test_a_patch_adds_write_only_values_again_and_no_fixed_ones(space, aws):
    kept = 'seed = "s"', 'rules = [{ label = "l", hint = "h" }]'
    assert applied(space, widget(*kept, 'password = "hunter22"')) == []
    space.settle(widget(*kept, 'password = "hunter22"', 'colour = "red"'))
    (held,) = aws.objects(WIDGET).values()
    assert (held["Password"], held["Rules"]) == ("hunter22", [{"Label": "l", "Hint": "h"}])
    space.settle(widget(*kept, 'colour = "blue"'))
    assert [step["path"] for step in aws.patches()[1]] == ["/Colour", "/Rules"]
    space.configure(widget('seed = "other"'))
    assert space.pending() == {IT: "replace"}


def test_another_order_and_a_transformed_value_are_no_drift(space, aws):
    def shown(properties):
        rules = [rule | {"Target": f"arn:sqs:{rule['Target']}"} for rule in properties["Rules"]]
        changed = {"Zones": sorted(properties["Zones"]), "Owner": f"arn:{properties['Owner']}"}
        return properties | changed | {"Rules": rules}

    aws.shown = shown
    space.settle(widget('zones = ["b", "a"]', 'owner = "o"', 'rules = [{ target = "q" }]'))
    (held,) = aws.objects(WIDGET).values()
    held["Zones"] = ["b", "a"]
    aws.shown = lambda properties: shown(properties) | {"Zones": ["b", "a"]}
    assert space.pending() == {}
    held["Owner"] = "another"
    assert space.pending() == {IT: "update"}


def test_a_conditionally_create_only_change_is_tried_and_its_refusal_explained(space, aws):
    assert applied(space, widget("size = 2")) == applied(space, widget("size = 3")) == []
    aws.failures = [("NotUpdatable", False)]
    (error,) = applied(space, widget("size = 1"))
    assert "NotUpdatable" in error and "Ask for a replacement" in error
    assert space.state(IT)["size"] == 3


def test_each_write_keeps_its_client_token_through_throttling_and_a_lost_answer(space, aws):
    writes = "CreateResource", "UpdateResource", "DeleteResource"
    aws.faults = {write: ["ThrottlingException", "drop answer"] for write in writes}
    aws.faults |= {"GetResourceRequestStatus": ["ThrottlingException"]}
    aws.faults |= {"GetResource": ["ThrottlingException"]}
    aws.polls_needed = 2
    assert applied(space, widget()) == applied(space, widget('colour = "red"')) == []
    assert (space.apply("-destroy"), aws.stored) == ([], {})
    tokens = [[call["ClientToken"] for call in aws.sent(write)] for write in writes]
    assert [(len(sent), len(set(sent))) for sent in tokens] == [(3, 1)] * 3
    assert len({sent[0] for sent in tokens}) == 3


def test_a_failed_create_with_an_identifier_is_saved_and_then_replaced(space, aws):
    aws.failures = [("NotStabilized", True)]
    (error,) = applied(space, widget())
    assert "NotStabilized: the handler gave up" in error
    assert (space.state(IT)["arn"], space.instances()[IT]["status"]) == ("arn:Arn/w", "tainted")
    assert space.settle(widget()) == {IT: "replace"}
    assert [call["Identifier"] for call in aws.sent("DeleteResource")] == ["arn:Arn/w"]


@pytest.mark.parametrize("names_early", [True, False])
def test_a_failed_create_that_left_nothing_is_made_again(space, aws, names_early):
    aws.failures, aws.names_early = [("InvalidRequest", False)], names_early
    assert len(applied(space, widget())) == 1
    assert (IT in space.instances()) == names_early
    assert space.settle(widget()) == {IT: "create"}


def test_an_object_that_is_in_the_way_never_reaches_state(space, aws):
    aws.stored[WIDGET, "arn:Arn/w"] = {"Name": "w"}
    aws.stored[STAGE, "api|prod"] = {"RestApiId": "api", "StageName": "prod"}
    errors = "\n".join(applied(space, widget() + stage()))
    assert "import aws_shop_widget.NAME 'arn:Arn/w'" in errors
    assert "import aws_api_gateway_stage.NAME 'api|prod'" in errors
    assert space.instances() == {}
    assert [call["TypeName"] for call in aws.sent("CreateResource")] == [WIDGET]


@pytest.mark.parametrize("is_in_the_way", [False, True])
def test_the_next_refresh_follows_a_create_that_ran_out_of_time(space, aws, is_in_the_way):
    if is_in_the_way:
        aws.stored[WIDGET, "arn:Arn/w"] = {"Name": "w"}
    # RetryAfter is beyond the handlers' limit, so the step ends without one poll.
    aws.retry_after, aws.names_early = 180, is_in_the_way
    (error,) = applied(space, widget())
    assert "kept in state" in error and aws.sent("GetResourceRequestStatus") == []
    aws.retry_after = 0
    assert space.apply("-destroy") == []
    assert (len(aws.stored), len(aws.sent("DeleteResource"))) == (is_in_the_way, not is_in_the_way)


def test_only_not_found_means_gone(space, aws):
    assert applied(space, widget()) == []
    for code in "AccessDeniedException", "TypeNotFoundException":
        aws.faults = {"GetResource": [code]}
        (error,) = space.outcome("plan").errors
        assert code in error
    aws.stored.clear()
    assert space.pending() == {IT: "create"}
    assert (space.apply("-destroy", "-refresh=false"), space.instances()) == ([], {})


def test_a_list_takes_its_parent_and_goes_through_every_page(space, aws):
    names = [f"s{number}" for number in range(5)]
    for api, name in [("other", "s"), *(("api", name) for name in names)]:
        aws.stored[STAGE, f"{api}|{name}"] = {
            "RestApiId": api,
            "StageName": name,
            "Description": "d",
        }
    configuration = """
        data "aws_api_gateway_stage_list" "all" { rest_api_id = "api" }
        data "aws_api_gateway_stage" "last" {
          rest_api_id = "api"
          stage_name  = data.aws_api_gateway_stage_list.all.items[4].stage_name
        }
    """
    assert applied(space, configuration) == []
    items = space.state("data.aws_api_gateway_stage_list.all")["items"]
    assert items == [{"rest_api_id": "api", "stage_name": name} for name in names]
    assert space.state("data.aws_api_gateway_stage.last")["description"] == "d"


@pytest.mark.parametrize(
    ("settings", "signer"),
    [
        ('profile = "work"', ("PROFILE", REGION, None)),
        (f'access_key = "BLOCK"\nsecret_key = "{KEYS["BLOCK"]}"', ("BLOCK", REGION, None)),
        ('region = "us-east-2"', ("ENVIRONMENT", "us-east-2", None)),
        ('assume_role_arn = "arn:aws:iam::1:role/deploy"', ("ROLE", REGION, SESSION_TOKEN)),
    ],
)
def test_the_provider_block_wins_over_the_environment(space, aws, tmp_path, settings, signer):
    profile = f"[work]\naws_access_key_id = PROFILE\naws_secret_access_key = {KEYS['PROFILE']}\n"
    (tmp_path / "aws-credentials").write_text(profile)
    listing = 'data "aws_shop_widget_list" "all" {}'
    assert applied(space, f'provider "aws" {{\n{settings}\n}}\n{listing}') == []
    assert aws.signers[-1] == signer


@pytest.mark.parametrize(
    ("variables", "message"),
    [
        (
            {"AWS_SECRET_ACCESS_KEY": "wrong", "AWS_SESSION_TOKEN": SESSION_TOKEN},
            "InvalidSignature",
        ),
        ({"AWS_REGION": "", "AWS_DEFAULT_REGION": ""}, "no AWS region is set"),
        ({"AWS_ENDPOINT": "none"}, "the endpoint must be a URL"),
    ],
)
def test_a_wrong_setting_is_named_and_creates_nothing(space, aws, variables, message):
    space.env.update(variables)
    (error,) = applied(space, widget())
    assert message in error and SESSION_TOKEN not in error
    assert (space.instances(), aws.stored) == ({}, {})


@pytest.mark.slow
def test_a_query_writes_a_configuration_that_imports_each_object(out, environment, aws):
    for name in "abc":
        held = {"RestApiId": "api", "StageName": name, "Description": f"about {name}"}
        aws.stored[STAGE, f"api|{name}"] = held
    space = built(out).under_terraform().workspace(**environment)
    query = (
        'list "aws_api_gateway_stage" "all" {\nprovider = aws\nconfig { rest_api_id = "api" }\n}'
    )
    (space.folder / "all.tfquery.hcl").write_text(query)
    space.tofu("query", "-generate-config-out=found.tf")
    assert list(space.settle("").values()) == ["import"] * 3
    assert space.state("aws_api_gateway_stage.all_2")["description"] == "about c"


@pytest.mark.slow
@pytest.mark.parametrize("module", ["terraform", "pulumi"])
def test_the_modules_are_clean_and_tidy(out, module):
    tofu.assert_clean(out / module)
    tofu.go("mod", "tidy", "-diff", cwd=out / module)
