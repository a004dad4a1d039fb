# A type with what the four real schemas lack.
typeName: AWS::Shop::Widget
definitions:
  Rule:
    type: object
    properties:
      Label: {type: string}
      Target: {type: string}
      Hint: {type: string}
properties:
  Arn: {type: string}
  Name: {type: string}
  Colour: {type: string}
  Size: {type: integer}
  Owner: {type: string}
  Seed: {type: string}
  Password: {type: string}
  Zones: {type: array, insertionOrder: false, items: {type: string}}
  Rules: {type: array, items: {$ref: "#/definitions/Rule"}}
additionalProperties: false
primaryIdentifier: [/properties/Arn]
readOnlyProperties: [/properties/Arn]
createOnlyProperties: [/properties/Name, /properties/Seed]
conditionalCreateOnlyProperties: [/properties/Size]
writeOnlyProperties: [/properties/Seed, /properties/Password, /properties/Rules/*/Hint]
propertyTransform:
  /properties/Owner: $join(["arn:aws:iam::1:user/", Owner])
  /properties/Rules/*/Target: $join(["arn:aws:sqs:::", Target])
handlers:
  create: {timeoutInMinutes: 2}
  read: {}
  update: {timeoutInMinutes: 2}
  delete: {timeoutInMinutes: 2}
  list: {}
