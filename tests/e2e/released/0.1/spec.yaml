openapi: 3.0.3
info:
  title: Demo
  version: "1"
  description: Small resources, each with one of the ways in which running APIs differ.
x-parts:
  id: &id [{name: id, in: path, required: true, schema: {type: string}}]
  delete: &delete {responses: {"204": {description: Deleted.}}}
  text: &text {type: string}
  texts: &texts {type: array, items: {type: string}}
  assigned: &assigned {type: string, readOnly: true}
  patch: &patch
    content:
      application/json-patch+json:
        schema:
          type: array
          items: {type: object, properties: {op: *text, path: *text, value: {}}}
paths:
  # A plain PATCH, and every kind of value.
  /notes:
    get:
      parameters: [{name: page, in: query, schema: {type: integer}}]
      responses:
        "200":
          description: A page.
          content:
            application/json:
              schema: {type: array, items: {$ref: "#/components/schemas/Note"}}
    post:
      requestBody: &note
        description: The note.
        content: {application/json: {schema: {$ref: "#/components/schemas/Note"}}}
      responses: {"201": *note}
  /notes/{id}:
    parameters: *id
    get: {responses: {"200": *note}}
    patch: {requestBody: *note, responses: {"200": *note}}
    delete: *delete

  # JSON Patch.
  /stages:
    post:
      requestBody: &stage
        description: The stage.
        content:
          application/json:
            schema:
              type: object
              required: [StageName]
              properties:
                id: *assigned
                StageName: *text
                Tags:
                  type: array
                  items: {type: object, required: [Key, Value], properties: {Key: *text, Value: *text}}
      responses: {"201": *stage}
  /stages/{id}:
    parameters: *id
    get: {responses: {"200": *stage}}
    patch: {requestBody: *patch, responses: {"200": *stage}}
    delete: *delete

  # A state field, and a create and an update that take different fields.
  /servers:
    post:
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [name]
              properties:
                {name: *text, zone: *text, image_id: *text, size: *text, disk: *text, fast_start: {type: boolean}}
      responses:
        "201": &server
          description: The server.
          content:
            application/json:
              schema:
                type: object
                properties:
                  {id: *text, name: *text, zone: *text, size: *text, disk: *text, locked: {type: boolean},
                   status: {type: string, enum: [creating, active, stopped, error, deleting, deleted]}}
  /servers/{id}:
    parameters: *id
    get: {responses: {"200": *server}}
    patch:
      requestBody:
        content:
          application/json:
            schema: {type: object, properties: {name: *text, locked: {type: boolean}}}
      responses: {"200": *server}
    delete: *delete
  /servers/{id}/resize:
    parameters: *id
    post:
      requestBody:
        content: {application/json: {schema: {type: object, properties: {size: *text, disk: *text}}}}
      responses: {"202": {description: Resizing.}}

  # An envelope, a name for an identifier, a rename, a required header and If-Match.
  /teams/{team}/rooms:
    parameters:
      - &team {name: team, in: path, required: true, schema: *text}
      - &tenant {name: X-Tenant, in: header, required: true, schema: *text}
    post:
      requestBody: &room
        description: The room.
        content:
          application/json:
            schema:
              type: object
              properties:
                room: {type: object, required: [name], properties: {name: *text, topic: *text}}
      responses: {"201": *room}
  /teams/{team}/rooms/{name}:
    parameters: [*team, *tenant, {name: name, in: path, required: true, schema: *text}]
    get: {responses: {"200": *room}}
    patch:
      parameters: [{name: If-Match, in: header, required: true, schema: *text}]
      requestBody:
        content:
          application/merge-patch+json:
            schema:
              type: object
              properties:
                room: {type: object, properties: {new_name: *text, topic: *text}}
      responses: {"200": *room}
    delete: *delete

  # A form, an id only in Location, a read through the list, and no update.
  /keys:
    get:
      responses:
        "200":
          description: Every key.
          content:
            application/json:
              schema: {type: array, items: {type: object, properties: {id: *text, title: *text}}}
    post:
      requestBody:
        content:
          application/x-www-form-urlencoded:
            schema: {type: object, required: [title], properties: {title: *text}}
      responses: {"201": {description: Created., headers: {Location: {schema: *text}}}}
  /keys/{id}:
    parameters: *id
    delete: *delete

  # A singleton, which cannot be deleted.
  /banner:
    put:
      requestBody: &banner
        description: The banner.
        content: {application/json: {schema: {type: object, properties: {text: *text, colour: *text}}}}
      responses: {"200": *banner}
    get: {responses: {"200": *banner}}

  # Nothing but a create.
  /invitations:
    post:
      requestBody: &invitation
        description: The invitation.
        content:
          application/json:
            schema: {type: object, required: [email], properties: {id: *assigned, email: *text}}
      responses: {"201": *invitation}
components:
  securitySchemes:
    bearer: {type: http, scheme: bearer}
  schemas:
    Note:
      type: object
      required: [title]
      properties:
        id: *assigned
        title: *text
        body: *text
        folder: {type: string, nullable: true}
        owner: *text
        views: {type: integer, format: int64}
        weight: {type: number}
        pinned: {type: boolean}
        tags: *texts
        topics: {type: array, uniqueItems: true, items: *text}
        labels: {type: object, additionalProperties: *text}
        layout: {type: object}
        password: {type: string, format: password}
        share_token: *assigned
        updated_at: *assigned
        readers:
          type: array
          uniqueItems: true
          items:
            type: object
            required: [name]
            properties: {id: *assigned, name: *text, role: {type: string, default: viewer}}
