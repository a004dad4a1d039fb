# Names and texts that Pulumi or one of its SDK generators would take for its own.
openapi: 3.0.3
info: {title: Awkward, version: "1"}
servers: [{url: "http://127.0.0.1:1"}]
security: [{bearer: []}]
paths:
  /things: &collection
    post:
      requestBody: &body
        content: {application/json: {schema: {$ref: "#/components/schemas/Thing"}}}
      responses:
        "201": &response {<<: *body, description: It.}
  /things/{key}: &instance
    parameters: [{name: key, in: path, required: true, schema: {type: string}}]
    get:
      parameters: [{name: opts, in: query, required: true, schema: {type: string}}]
      responses: {"200": *response}
    delete:
      responses: {"204": {description: Gone.}}
  /thing-outputs: *collection
  /thing-outputs/{key}: *instance
  /get-things: *collection
  /get-things/{key}: *instance
  /providers: *collection
  /providers/{key}: *instance
  /pulumis: *collection
  /pulumis/{key}: *instance
  /indices: *collection
  /indices/{key}: *instance
  /configs: *collection
  /configs/{key}: *instance
  /classes: *collection
  /classes/{key}: *instance
  /typings: *collection
  /typings/{key}: *instance
components:
  securitySchemes:
    bearer: {type: http, scheme: bearer}
  schemas:
    Thing:
      type: object
      description: &text "\"\"\" \\ */ `x` {{% ref #/nowhere %}} \0 \r 日本 \""
      required: [name]
      properties:
        key: {type: string, readOnly: true}
        name: {type: string, description: *text, deprecated: true}
        id: {type: integer}
        urn: &string {type: string}
        pulumi: *string
        thing: *string
        self: *string
        class: *string
        property: *string
        resource_name: *string
        list: {type: array, items: *string}
        str: *string
        "two words": *string
        名前: *string
        2fa: {type: boolean, enum: [true]}
        password: {type: string, format: password}
        quoted: {type: string, default: "'; raise SystemExit(1) #\\\n"}
        big: {type: integer, default: 4294967296, enum: [1, 4294967296]}
        ratio: {type: number, default: 1.5, enum: [1.5, 15, -1]}
        mode:
          type: string
          default: a
          enum: [a, A, "+", "-", "", "1", None, class, input, "\"\n\\😀"]
        modes: {type: array, items: {type: string, enum: [x-y, x_y]}}
        free: {type: object}
        cycle: {$ref: "#/components/schemas/Thing"}
        part: &part
          type: object
          required: [pulumi]
          properties:
            pulumi: *string
            items: *string
            result: {type: object, properties: {value: *string}}
            seen: {type: string, readOnly: true}
        part_args: *part
        part_args_dict: *part
        part_result: *part
        parts: {type: object, additionalProperties: *part}
