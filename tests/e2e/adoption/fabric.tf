resource "equinix_fabric_cloud_router" "it" {
  name = "router-old"
  type = "XF_ROUTER"
  notifications {
    type   = "ALL"
    emails = ["ops@example.com"]
  }
  location {
    metro_code = "SV"
  }
  package {
    code = "STANDARD"
  }
  project {
    project_id = "776847000642406"
  }
  account {
    account_number = 203612
  }
}

resource "equinix_fabric_connection" "it" {
  name      = "connection-old"
  type      = "IP_VC"
  bandwidth = 50
  notifications {
    type   = "ALL"
    emails = ["ops@example.com", "noc@example.com"]
  }
  order {
    purchase_order_number = "1-323292"
  }
  additional_info = [{ key = "note", value = "first" }]
  a_side {
    access_point {
      type = "CLOUD_ROUTER"
      router {
        uuid = equinix_fabric_cloud_router.it.id
      }
    }
  }
  z_side {
    access_point {
      type = "COLO"
      port {
        uuid = "c4d9350e-77c5-7c5d-1ce0-306a5c00a600"
      }
      link_protocol {
        type     = "DOT1Q"
        vlan_tag = 2711
      }
    }
  }
}

resource "equinix_fabric_routing_protocol" "it" {
  connection_uuid = equinix_fabric_connection.it.id
  type            = "BGP"
  name            = "protocol-old"
  customer_asn    = 4532
  bgp_ipv4 {
    customer_peer_ip = "190.1.1.2"
    enabled          = true
  }
  bfd {
    enabled = false
  }
}

resource "equinix_fabric_network" "it" {
  name  = "network-old"
  type  = "EVPLAN"
  scope = "GLOBAL"
  notifications {
    type   = "ALL"
    emails = ["ops@example.com"]
  }
  project {
    project_id = "776847000642406"
  }
}

resource "equinix_fabric_service_profile" "it" {
  name        = "profile-old"
  description = "A profile"
  type        = "L2_PROFILE"
  visibility  = "PUBLIC"
  notifications {
    type   = "BANDWIDTH_ALERT"
    emails = ["ops@example.com"]
  }
  ports {
    uuid = "c791f8cb-5cc9-cc90-8ce0-306a5c00a4ee"
    type = "XF_PORT"
  }
  access_point_type_configs {
    type                     = "COLO"
    allow_remote_connections = true
    allow_custom_bandwidth   = false
    supported_bandwidths     = [100, 500]
  }
}

output "references" {
  value = [
    one(equinix_fabric_cloud_router.it.location).metro_name,
    one(equinix_fabric_cloud_router.it.change_log).created_by,
    one(equinix_fabric_connection.it.redundancy).group,
    equinix_fabric_service_profile.it.ports[0].type,
  ]
}
