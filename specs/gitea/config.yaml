# For the spec that Gitea serves at /swagger.v1.json: pass its path on the command line.
observations: observations.yaml # Written by `providergen probe`.
provider:
  name: gitea
  auth: [{kind: api_key, parameter: Authorization, prefix: "token "}]
resources:
  organization: {create: {path: /orgs, method: POST}}
  repository: {create: {path: "/orgs/{org}/repos", method: POST}}
  label: {create: {path: "/repos/{owner}/{repo}/labels", method: POST}}
  oauth2_application: {create: {path: /user/applications/oauth2, method: POST}}
  team:
    create: {path: "/orgs/{org}/teams", method: POST}
    schema:
      attributes:
        overrides:
          units: {sample: [repo.pulls, repo.code, repo.issues]}
  webhook:
    create: {path: "/repos/{owner}/{repo}/hooks", method: POST}
    schema:
      attributes:
        overrides:
          authorization_header: {sensitive: true}
          config: {sensitive: true, sample: {url: "https://hooks.invalid/", content_type: json}}
          events: {sample: [issues]}
