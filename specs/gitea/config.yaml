# For the spec that Gitea serves at /swagger.v1.json: pass its path on the command line.
provider:
  name: gitea
  auth:
    - {kind: api_key, parameter: Authorization, prefix: "token "}
resources:
  organization:
    create: {path: /orgs, method: POST}
    whole_body: true # The PATCH blanks the fields that it omits.
  repository:
    create: {path: "/orgs/{org}/repos", method: POST}
  label:
    create: {path: "/repos/{owner}/{repo}/labels", method: POST}
    schema:
      attributes:
        overrides:
          color: {normalize: {case: true, strip: "^#"}}
  team:
    create: {path: "/orgs/{org}/teams", method: POST}
    whole_body: true
    schema:
      attributes:
        overrides:
          permission: {read_back: false} # It comes back as "none".
          units: {flag: required, unordered: true, reason: A create without it gives 500.}
  webhook:
    create: {path: "/repos/{owner}/{repo}/hooks", method: POST}
    whole_body: true
    schema:
      attributes:
        overrides:
          authorization_header: {sensitive: true}
          config: {sensitive: true, unread_keys: [secret]}
          events: {server_adds: true} # "issues" comes back as five events.
  oauth2_application:
    create: {path: /user/applications/oauth2, method: POST}
    whole_body: true
    schema:
      attributes:
        overrides:
          redirect_uris: {flag: required, reason: An update is refused without it.}
