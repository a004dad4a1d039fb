ready: /realms/master
spec: $shared/corpus/more/keycloak/spec.json
login:
  path: /realms/master/protocol/openid-connect/token
  form: {grant_type: client_credentials, client_id: terraform, client_secret: local-test-only}
  take: access_token
headers: {Authorization: Bearer $token}
provider:
  auth: [{kind: client_credentials, token_url: /realms/master/protocol/openid-connect/token}]
environment: {CLIENT_ID: terraform, CLIENT_SECRET: local-test-only}
setup:
  - {call: POST /admin/realms, body: {realm: lab, enabled: true}}
  - {call: POST /admin/realms/lab/clients, body: {clientId: parent}, as: client}
  - {call: POST /admin/realms/lab/users, body: {username: parent}, as: user}
  - {call: POST /admin/realms/lab/groups, body: {name: parent}, as: group}
  - {call: POST /admin/realms/lab/groups, body: {name: joined}, as: joined}
  - {call: POST /admin/realms/lab/client-scopes, body: {name: parent, protocol: openid-connect}, as: scope}
  - {call: POST /admin/realms/lab/roles, body: {name: auditor}}
  - {call: GET /admin/realms/lab/roles/auditor, as: role, take: id}
watch:
  - GET /admin/realms?briefRepresentation=true
  - GET /admin/realms/lab/clients
  - GET /admin/realms/lab/users
  - GET /admin/realms/lab/groups
  - GET /admin/realms/lab/roles
  - GET /admin/realms/lab/client-scopes
cases:
  realm:
    create: POST /admin/realms
    values: {realm: fresh, enabled: true, displayName: mark-one}
    update: {displayName: mark-two}
    remove: [displayName]
    read: /admin/realms/fresh
  client:
    create: POST /admin/realms/{realm}/clients
    parameters: {realm: lab}
    values:
      clientId: app
      description: mark-one
      enabled: true
      redirectUris: ["https://mark-z.example/*", "https://mark-a.example/*", "https://mark-m.example/*"]
      attributes: {colour: mark-red, shape: mark-round}
    update: {description: mark-two, attributes: {colour: mark-red}}
    remove: [description]
    read: /admin/realms/lab/clients/$id
  user:
    create: POST /admin/realms/{realm}/users
    parameters: {realm: lab}
    values:
      username: tester
      firstName: mark-one
      enabled: true
      credentials: [{type: password, value: local-test-only, temporary: false}]
    update: {firstName: mark-two}
    remove: [firstName]
    read: /admin/realms/lab/users/$id
    secret: true
  group:
    create: POST /admin/realms/{realm}/groups
    parameters: {realm: lab}
    values: {name: editors, description: mark-one, attributes: {floor: [mark-third]}}
    update: {description: mark-two}
    remove: [attributes]
    read: /admin/realms/lab/groups/$id
  subgroup:
    create: POST /admin/realms/{realm}/groups/{group-id}/children
    parameters: {realm: lab, group-id: $group}
    values: {name: child, description: mark-one}
    update: {description: mark-two}
    read: /admin/realms/lab/groups/$id
    keeps: [/admin/realms/lab/groups/$group]
  realm_role:
    create: POST /admin/realms/{realm}/roles
    parameters: {realm: lab}
    values: {name: reader, description: mark-one}
    update: {description: mark-two}
    remove: [description]
    read: /admin/realms/lab/roles/reader
  client_role:
    create: POST /admin/realms/{realm}/clients/{client-uuid}/roles
    parameters: {realm: lab, client-uuid: $client}
    values: {name: reader, description: mark-one}
    update: {description: mark-two}
    remove: [description]
    read: /admin/realms/lab/clients/$client/roles/reader
    keeps: [/admin/realms/lab/clients/$client]
  client_scope:
    create: POST /admin/realms/{realm}/client-scopes
    parameters: {realm: lab}
    values: {name: billing, protocol: openid-connect, description: mark-one, attributes: {colour: mark-red}}
    given: [protocol]
    update: {description: mark-two, attributes: {colour: mark-blue}}
    remove: [description]
    read: /admin/realms/lab/client-scopes/$id
  protocol_mapper:
    create: POST /admin/realms/{realm}/clients/{client-uuid}/protocol-mappers/models
    parameters: {realm: lab, client-uuid: $client}
    values:
      name: floor
      protocol: openid-connect
      protocolMapper: oidc-usermodel-attribute-mapper
      config: {user.attribute: floor, claim.name: mark-one, id.token.claim: "true"}
    given: [protocol, protocolMapper, config]
    update: {config: {user.attribute: floor, claim.name: mark-two, id.token.claim: "true"}}
    read: /admin/realms/lab/clients/$client/protocol-mappers/models/$id
  identity_provider:
    create: POST /admin/realms/{realm}/identity-provider/instances
    parameters: {realm: lab}
    values:
      alias: partner
      providerId: oidc
      displayName: mark-one
      config:
        clientId: lab
        clientSecret: local-test-only
        clientAuthMethod: client_secret_post
        authorizationUrl: https://127.0.0.1:9/authorize
        tokenUrl: https://127.0.0.1:9/token
    given: [providerId, config]
    update: {displayName: mark-two}
    remove: [displayName]
    read: /admin/realms/lab/identity-provider/instances/partner
    secret: true
  flow:
    create: POST /admin/realms/{realm}/authentication/flows
    parameters: {realm: lab}
    values: {alias: strict, providerId: basic-flow, topLevel: true, description: mark-one}
    given: [providerId, topLevel]
    update: {description: mark-two}
    remove: [description]
    read: /admin/realms/lab/authentication/flows/$id
  component:
    create: POST /admin/realms/{realm}/components
    parameters: {realm: lab}
    values: {name: mark-one, providerId: hmac-generated, providerType: org.keycloak.keys.KeyProvider, config: {priority: ["5"]}}
    given: [providerId, providerType, config]
    update: {name: mark-two, config: {priority: ["6"]}}
    read: /admin/realms/lab/components/$id
  user_group:
    create: PUT /admin/realms/{realm}/users/{user-id}/groups/{groupId}
    parameters: {realm: lab, user-id: $user, groupId: $joined}
    read: /admin/realms/lab/users/$user/groups
    shows: [$joined]
    keeps: [/admin/realms/lab/users/$user, /admin/realms/lab/groups/$joined]
  default_client_scope:
    create: PUT /admin/realms/{realm}/clients/{client-uuid}/default-client-scopes/{clientScopeId}
    parameters: {realm: lab, client-uuid: $client, clientScopeId: $scope}
    read: /admin/realms/lab/clients/$client/default-client-scopes
    shows: [$scope]
    keeps: [/admin/realms/lab/client-scopes/$scope]
  user_realm_role:
    create: POST /admin/realms/{realm}/users/{user-id}/role-mappings/realm
    parameters: {realm: lab, user-id: $user}
    array_body: true
    values: {id: $role, name: auditor}
    given: [id, name]
    read: /admin/realms/lab/users/$user/role-mappings/realm
    shows: [$role]
    keeps: [/admin/realms/lab/roles/auditor]
  users:
    list: GET /admin/realms/{realm}/users
    parameters: {realm: lab}
    setup: [{call: POST /admin/realms/lab/users, body: {username: many-$n}, times: 120}]
    at_least: 120
