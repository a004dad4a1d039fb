spec: routers.yaml
provider:
  attributes:
    base_url: {sets: endpoint, variables: OLD_URL}
    api_token: {sets: token}
    retry: {declare: list(object), block: true, attributes: {most: {declare: integer}}}
terraform: {blocks: true}
discover: true
resources:
  router:
    constraints: [{conflicts: [account.billed, note]}]
    schema:
      attributes:
        overrides:
          account: {wrapped_in: list}
          location: {wrapped_in: set}
          order: {wrapped_in: set, flag: optional_computed}
          rules: {type: set}
          history: {wrapped_in: list}
          note: {declare: string}
          keepDisk: {declare: boolean, sent: false}
data_sources:
  operator:
    read: {path: /operator, method: GET}
  routers:
    schema:
      attributes:
        overrides:
          items: {name: results, block: true}
          items.account: {block: true, wrapped_in: list}
          total: {declare: integer, flag: computed}
