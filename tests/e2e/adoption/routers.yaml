openapi: 3.0.3
info: {title: Acme, version: "1"}
security: [{bearer: []}]
paths:
  /routers:
    get:
      responses: {"200": {description: OK, content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Router"}}}}}}
    post:
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/NewRouter"}}}}
      responses: &router {"200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Router"}}}}}
  /routers/{routerId}:
    parameters: [{name: routerId, in: path, required: true, schema: {type: string}}]
    get: {responses: *router}
    patch:
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/Changes"}}}}
      responses: *router
    delete: {responses: {"204": {description: Done}}}
  /operator:
    get: {responses: *router}
components:
  securitySchemes: {bearer: {type: http, scheme: bearer}}
  schemas:
    Changes:
      type: object
      properties:
        name: {type: string}
        account:
          type: object
          required: [number]
          properties: {number: {type: integer}, holder: {type: string, readOnly: true}, billed: {type: boolean}}
        order:
          type: object
          properties: {reference: {type: string}, tier: {type: string, readOnly: true}}
        login:
          type: object
          required: [user]
          properties:
            user: {type: string}
            limits: {type: object, required: [idle], properties: {idle: {type: integer}}}
        rules:
          type: array
          items:
            type: object
            required: [port]
            properties:
              port: {type: integer}
              action: {type: string, default: allow}
              ruleId: {type: string, readOnly: true}
    NewRouter:
      required: [name, location]
      allOf:
        - $ref: "#/components/schemas/Changes"
        - properties:
            location:
              type: object
              required: [metro]
              properties: {metro: {type: string}, region: {type: string, readOnly: true}}
    Router:
      allOf:
        - $ref: "#/components/schemas/NewRouter"
        - properties:
            id: {type: string, readOnly: true}
            history: {type: object, readOnly: true, properties: {createdBy: {type: string}}}
