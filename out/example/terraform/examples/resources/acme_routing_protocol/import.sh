terraform import acme_routing_protocol.example '<router_id>/<uuid>'
