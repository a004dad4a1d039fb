# Added to the spec and the config of specs/runtime: checks, variants, nested secrets, large ids,
# a singleton and an upload.
paths:
  /tunnels:
    post:
      requestBody: &tunnel
        description: A tunnel.
        content: {application/json: {schema: {$ref: "#/components/schemas/Tunnel"}}}
      responses: {"201": *tunnel}
  /tunnels/{id}:
    parameters: [{name: id, in: path, required: true, schema: {type: integer}}]
    get: {responses: {"200": *tunnel}}
    patch: {requestBody: *tunnel, responses: {"200": *tunnel}}
    delete: {responses: {"204": {description: Gone.}}}
  /seats/{name}:
    parameters: [{name: name, in: path, required: true, schema: {type: string}}]
    put:
      requestBody: &seat
        description: A seat.
        content: {application/json: {schema: {type: object, properties: {row: {type: string}}}}}
      responses: {"200": *seat}
    get: {responses: {"200": *seat}}
    delete: {responses: {"204": {description: Gone.}}}
  /stage-light:
    put: {requestBody: *seat, responses: {"200": *seat}}
    get: {responses: {"200": *seat}}
    delete: {responses: {"204": {description: Gone.}}}
  /posters:
    post:
      requestBody:
        content:
          multipart/form-data:
            schema: {type: object, required: [image], properties: {image: {type: string, format: binary}}}
      responses:
        "201": &poster
          description: A poster.
          content: {application/json: {schema: {type: object, properties: {id: {type: string}}}}}
  /posters/{id}:
    get: {responses: {"200": *poster}}
    delete: {responses: {"204": {description: Gone.}}}
provider:
  attributes:
    base_url: {sets: endpoint}
    signing:
      declare: object
      attributes: {key_id: {declare: integer}, private_key: {declare: string, sensitive: true}}
resources:
  tunnel:
    create: {path: /tunnels, method: POST}
    constraints: [{conflicts: [mtu, jumbo]}]
  poster:
    create: {path: /posters, method: POST}
  light:
    create: {path: /stage-light, method: PUT}
  seat:
    create: {path: "/seats/{name}", method: PUT}
    schema: {attributes: {overrides: {row: {replace: true}}}}
schemas:
  Tunnel:
    type: object
    required: [name]
    properties:
      id: {type: integer, format: int64, readOnly: true}
      link: {type: string, readOnly: true}
      name: {type: string, pattern: "^[a-z]+$", maxLength: 8}
      cipher: {type: string, enum: [aes, chacha]}
      mtu: {type: integer, default: 1500}
      jumbo: {type: boolean}
      owner_id: {type: integer, format: int64}
      ports: {type: array, maxItems: 2, items: {type: integer, minimum: 1, maximum: 65535}}
      options: {type: array, items: {type: object}}
      peers:
        type: array
        items:
          type: object
          required: [host_name]
          properties:
            host_name: {type: string}
            login:
              type: object
              properties: {user: {type: string}, password: {type: string, format: password}}
      route:
        oneOf:
          - title: Static
            type: object
            required: [next_hop]
            properties: {next_hop: {type: string}}
          - title: Dynamic
            type: object
            required: [peer_asn]
            properties: {peer_asn: {type: integer}}
