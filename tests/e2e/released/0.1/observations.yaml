# Written by `providergen observe`. It holds names of fields, and no values.
format: 1
resources:
  POST /notes:
    /body: [left_empty, omitted]
    /folder: [left_empty, omitted]
    /id: [filled_in, omitted]
    /labels: [left_empty, omitted]
    /layout: [left_empty, omitted]
    /owner: [normalised]
    /password: [left_empty, omitted]
    /pinned: [left_empty, omitted]
    /readers: [left_empty, omitted]
    /share_token: [left_empty, omitted]
    /tags: [left_empty, omitted]
    /title: [accepted]
    /topics: [left_empty, omitted]
    /updated_at: [left_empty, omitted]
    /views: [left_empty, omitted]
    /weight: [filled_in, omitted]
responses:
  GET /notes/{id}:
    /stray: [undeclared]
  POST /notes:
    /stray: [undeclared]
