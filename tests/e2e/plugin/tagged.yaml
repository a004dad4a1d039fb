# Tags that the SDKs claim, a resource named like a module, and an object that three places share.
openapi: 3.0.3
info: {title: 'The "Shop" API', version: "1"}
paths:
  /widgets:
    post: &create
      tags: [Spare Parts]
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/Widget"}}}}
      responses:
        "201": &widget
          description: It.
          content: {application/json: {schema: {$ref: "#/components/schemas/Widget"}}}
  /widgets/{id}: &item
    parameters: [{name: id, in: path, required: true, schema: {type: string}}]
    get: {tags: [Reads], responses: {"200": *widget}}
    delete: {responses: {"204": {description: Gone.}}}
  /gadgets:
    post: {<<: *create, tags: [import]}
  /gadgets/{id}: *item
  /spare-parts:
    post: {<<: *create, tags: []}
  /spare-parts/{id}: *item
  /tills:
    post: {<<: *create, tags: []}
  /tills/{id}: *item
components:
  schemas:
    Widget:
      type: object
      required: [name]
      properties:
        id: {type: string, readOnly: true}
        name: {type: string}
        size: {type: object, properties: {unit: {type: string, enum: [cm, inch]}}}
        maker: {allOf: [{$ref: "#/components/schemas/Person"}], readOnly: true}
        checkers: {type: array, readOnly: true, items: {$ref: "#/components/schemas/Person"}}
    Person:
      type: object
      properties:
        login: {type: string}
        plan: {type: object, properties: {seats: {type: integer}}}
