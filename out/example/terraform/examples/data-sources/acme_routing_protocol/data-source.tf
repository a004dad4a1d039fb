data "acme_routing_protocol" "example" {
  router_id = "example"
  uuid      = "00000000-0000-4000-8000-000000000001"
}
