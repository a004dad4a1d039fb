ready: /health
spec: GET /openapi.json
login:
  path: /auth/login
  json: {email: admin@example.com, password: Local-Test-Only-7391-xQ}
  take: access_token
headers: {Authorization: Bearer $token}
provider:
  auth: [{kind: bearer}]
environment: {TOKEN: $token}
setup:
  - {call: POST /v1/llm/providers, body: {name: parent, provider_type: ollama, api_base: "http://127.0.0.1:9/v1"}, as: llm, take: id}
watch:
  - GET /v1/tools
  - GET /v1/prompts
  - GET /v1/servers
  - GET /v1/rbac/roles
  - GET /v1/llm/providers
  - GET /v1/llm/models
cases:
  tool:
    create: POST /v1/tools
    values: {name: weather, url: "http://127.0.0.1:9/weather", request_type: GET, description: mark-one}
    update: {description: mark-two}
    read: /v1/tools/$id
  prompt:
    create: POST /v1/prompts
    values: {name: greeting, template: Hello, description: mark-one}
    update: {description: mark-two}
    shows: [greeting]
    read: /v1/prompts # The read of one prompt renders it.
  virtual_server:
    create: POST /v1/servers
    values: {name: support, description: mark-one}
    update: {description: mark-two}
    read: /v1/servers/$id
  agent:
    create: POST /v1/a2a
    values: {name: helper, endpoint_url: "http://127.0.0.1:9/a2a", description: mark-one}
    update: {description: mark-two}
    read: /v1/a2a/$id
  team:
    create: POST /v1/teams/
    values: {name: platform, description: mark-one, visibility: private}
    update: {description: mark-two}
    read: /v1/teams/$id
  role:
    create: POST /v1/rbac/roles
    values: {name: readers, scope: team, permissions: [tools.read], description: mark-one}
    given: [permissions]
    update: {description: mark-two, permissions: [tools.read, prompts.read]}
    remove: [description]
    shows: [readers]
    read: /v1/rbac/roles # A deleted role can still be read by its id.
  user:
    create: POST /v1/auth/email/admin/users
    values: {email: reader@example.com, password: Other-Test-Only-4817-zK, full_name: mark-one}
    update: {full_name: mark-two}
    read: /v1/auth/email/admin/users/reader@example.com
    secret: true
  llm_provider:
    create: POST /v1/llm/providers
    values: {name: local, provider_type: ollama, api_base: "http://127.0.0.1:9/v1", description: mark-one, default_max_tokens: 47111}
    update: {description: mark-two, default_max_tokens: 47112}
    remove: [description]
    read: /v1/llm/providers/$id
  llm_model:
    create: POST /v1/llm/models
    values: {provider_id: $llm, model_id: small, model_name: Small, description: mark-one, context_window: 47111}
    given: [provider_id]
    update: {description: mark-two, context_window: 47112}
    remove: [description]
    read: /v1/llm/models/$id
    keeps: [/v1/llm/providers/$llm]
