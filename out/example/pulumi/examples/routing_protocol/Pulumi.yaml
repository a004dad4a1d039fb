name: example
runtime: yaml
resources:
  theRouter:
    type: acme:index:Router
    properties:
      account:
        accountNumber: 4100
      location:
        metroCode: AM
      name: lab
      package:
        code: BASIC
  example:
    type: acme:index:RoutingProtocol
    properties:
      peerAsn: 1
      routerId: ${theRouter.uuid}
      type: BGP
