# For Equinix's Fabric 4.13 spec, which is not kept here: pass its path on the command line.
# The router's flags are those of the vendor's own provider, but for its settable uuid.
provider: {name: equinix}
discover: true
resources:
  router:
    create: {path: /fabric/v4/routers, method: POST}
    schema:
      attributes:
        overrides:
          account: &needed {flag: required, reason: A create is refused without it. The spec lists nothing as required.}
          account.account_number: *needed
          location: *needed
          name: *needed
          notifications: *needed
          package: *needed
          project: *needed
          type: *needed
          location.metro_name: &derived {flag: computed, reason: The server derives it from the metro code.}
          location.region: *derived
          order: {flag: optional, reason: A router can be created with no order.}
          order.purchase_order_number: {flag: optional, reason: Only some customers bill by purchase order.}
          order.billing_tier: &ordered {flag: computed, reason: The server sets it when it places the order.}
          order.order_id: *ordered
          order.order_number: *ordered
