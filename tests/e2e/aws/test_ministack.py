"""The four real schemas through their life, on an emulator that shares none of our assumptions."""

import json

import pytest

from . import servers

pytestmark = pytest.mark.targets

TAGS = [{"key": "team", "value": "noc"}]
RULE = {"status": "Enabled", "transition": {"storage_class": "GLACIER", "transition_in_days": 30}}
POLICY = {"Version": "2012-10-17", "Statement": []}
# Each has what it is created with, what an update adds, and how the server then holds that.
LIVES = {
    "AWS::ApiGateway::RestApi": (
        "aws_api_gateway_rest_api",
        {"name": "shop", "endpoint_configuration": {"types": ["REGIONAL"]}},
        {"policy": json.dumps(POLICY), "description": "new"},
        {"Policy": POLICY, "Description": "new"},
    ),
    "AWS::ApiGateway::Stage": (
        "aws_api_gateway_stage",
        {"rest_api_id": "api", "stage_name": "prod"},
        {"tags": TAGS, "variables": {"a/b": "c"}},
        {"Tags": [{"Key": "team", "Value": "noc"}], "Variables": {"a/b": "c"}},
    ),
    "AWS::Logs::LogGroup": (
        "aws_logs_log_group",
        {"log_group_name": "/aws/shop"},
        {"retention_in_days": 7},
        {"RetentionInDays": 7},
    ),
    "AWS::S3::Bucket": (
        "aws_s3_bucket",
        {"bucket_name": "shop-logs", "tags": TAGS},
        {"lifecycle_configuration": {"rules": [RULE]}},
        {
            "LifecycleConfiguration": {
                "Rules": [
                    {
                        "Status": "Enabled",
                        "Transition": {"StorageClass": "GLACIER", "TransitionInDays": 30},
                    }
                ]
            }
        },
    ),
}


@pytest.fixture
def aws():
    return servers.Ministack()


def configuration(is_updated):
    blocks = []
    for kind, created, added, _ in LIVES.values():
        values = created | added if is_updated else created
        lines = "".join(f"{name} = {json.dumps(value)}\n" for name, value in values.items())
        blocks.append(f'resource "{kind}" "it" {{\n{lines}}}\n')
    return "".join(blocks)


def test_each_type_is_created_updated_reverted_imported_and_destroyed(space, aws):
    assert list(space.settle(configuration(False)).values()) == ["create"] * 4
    created = {type_name: aws.objects(type_name) for type_name in LIVES}

    assert list(space.settle(configuration(True)).values()) == ["update"] * 4
    for type_name, (*_, held) in LIVES.items():
        ((identifier, before),) = created[type_name].items()
        assert aws.objects(type_name) == {identifier: before | held}

    space.settle(configuration(False))
    assert {type_name: aws.objects(type_name) for type_name in LIVES} == created

    for type_name, (kind, *_) in LIVES.items():
        space.reimport(f"{kind}.it", *created[type_name])
    assert space.pending() == {}
    assert space.apply("-destroy") == []
    assert not any(map(aws.objects, LIVES))
