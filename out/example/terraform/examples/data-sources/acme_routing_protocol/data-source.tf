variable "routing_protocol_lookup_router_id" {
  type = string
}

data "acme_routing_protocol" "example" {
  router_id = var.routing_protocol_lookup_router_id
  uuid      = "00000000-0000-4000-8000-000000000001"
}
