resource "acme_routing_protocol" "example" {
  peer_asn  = 1
  router_id = "example"
  type      = "BGP"
}
