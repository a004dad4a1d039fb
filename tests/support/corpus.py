"""Where the vendors' specs are, under the shared folder."""

FABRIC = "corpus/equinix-fabric-4.13/spec.yaml"
SPECS = {
    "fabric": FABRIC,
    "digitalocean": "corpus/digitalocean/spec/DigitalOcean-public.v2.yaml",
    "gitea": "corpus/gitea/spec.json",
    "github": "corpus/github/spec.json",
    "harbor": "corpus/harbor/spec.yaml",
    "netbox": "corpus/netbox/spec.yaml",
    "azure": "cases/azure-apim/apimanagement/resource-manager/Microsoft.ApiManagement"
    "/stable/2021-08-01/apimapis.json",
    "aws": "cases/aws-cloudformation",
}
MORE_SPECS = {
    "fabric-4.30": "corpus/more/equinix-fabric-4.30/spec.yaml",
    "keycloak": "corpus/more/keycloak/spec.json",
    "pagerduty": "corpus/more/pagerduty/spec.json",
}
