resource "acme_router" "for_routing_protocol" {
  account = {
    account_number = 4100
  }
  location = {
    metro_code = "AM"
  }
  name = "lab"
  package = {
    code = "BASIC"
  }
}

resource "acme_routing_protocol" "example" {
  peer_asn  = 1
  router_id = acme_router.for_routing_protocol.uuid
  type      = "BGP"
}
