# For Azure's apimapis.json of 2021-08-01, which is not kept here: pass its path on the command line.
provider: {name: azure}
resources:
  api_schema:
    create:
      method: PUT
      path: /subscriptions/{subscriptionId}/resourceGroups/{resourceGroupName}/providers/Microsoft.ApiManagement/service/{serviceName}/apis/{apiId}/schemas/{schemaId}
    constraints:
      - exactly_one_of: [value, definitions, components]
      - forbidden: [value]
        when:
          content_type:
            - application/vnd.ms-azure-apim.swagger.definitions+json
            - application/vnd.oai.openapi.components+json
  api_operation:
    create:
      method: PUT
      path: /subscriptions/{subscriptionId}/resourceGroups/{resourceGroupName}/providers/Microsoft.ApiManagement/service/{serviceName}/apis/{apiId}/operations/{operationId}
    constraints:
      - required_together: [request.representations.schema_id, request.representations.type_name]
      - required_together: [responses.representations.schema_id, responses.representations.type_name]
