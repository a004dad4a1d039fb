"""What the tests of both providers know of the vendors behind the three faults."""

AZURE = "apimanagement/resource-manager/Microsoft.ApiManagement/stable/2021-08-01/apimapis.json"


def imitate_fabric(api):
    api.key, api.show = "uuid", _as_fabric_shows_it
    api.on("POST", (200, {"data": []}), path="/fabric/v4/routers/search")


def _as_fabric_shows_it(held):
    return held | {
        "state": "PROVISIONED",
        "location": held["location"] | {"metroName": "Silicon Valley", "region": "AMER"},
        "account": held["account"] | {"accountName": "Research"},
        "order": {"orderNumber": "1-2345", "billingTier": "Up to 50 MB"},
    }
