# Written by providergen. It holds names of fields and statuses, and no values.
format: 2
resources:
  POST /notes:
    /body: [accepted, left_empty, omitted, updated]
    /folder: [accepted, left_empty, omitted, updated]
    /labels: [accepted, left_empty, omitted, updated]
    /layout: [accepted, left_empty, omitted, updated]
    /owner: [accepted, left_empty, omitted, updated]
    /password: [left_empty, never_returned, omitted]
    /pinned: [accepted, left_null, omitted, updated]
    /readers: [accepted, left_empty, omitted, updated]
    /readers/name: [accepted]
    /readers/role: [accepted, left_empty, omitted]
    /tags: [accepted, left_empty, omitted, updated]
    /title: [accepted, left_empty, omitted, updated]
    /topics: [accepted, left_empty, omitted, updated]
    /views: [accepted, left_null, omitted, updated]
    /weight: [accepted, filled_in, omitted, updated]
  POST /stages:
    /StageName: [accepted, updated]
    /Tags: [accepted, left_empty, omitted, updated]
    /Tags/Key: [accepted]
    /Tags/Value: [accepted]
settings:
  POST /notes:
    whole_body: false
    /body:
      clear: [empty]
    /folder:
      clear: ['null']
    /labels:
      clear: [empty]
    /layout:
      clear: [empty]
    /owner:
      clear: [empty]
    /password: {may_be_absent: true}
    /pinned:
      clear: ['null']
    /readers:
      clear: [empty]
    /tags:
      clear: [empty]
    /topics:
      clear: [empty]
    /views:
      clear: ['null']
    /weight:
      clear: ['null']
  POST /stages: {whole_body: false}
habits: {}
experiments:
  POST /notes:
  - name: least
    calls: [POST /notes 201, 'GET /notes/{id} 200']
    shows:
      accepted: [/title]
      filled_in: [/weight]
      left_empty: [/body, /folder, /labels, /layout, /owner, /password, /readers, /tags, /topics]
      left_null: [/pinned, /views]
      omitted: [/body, /folder, /labels, /layout, /owner, /password, /pinned, /readers, /tags, /topics, /views, /weight]
  - name: everything
    calls: [POST /notes 201, 'GET /notes/{id} 200']
    shows:
      accepted: [/body, /folder, /labels, /layout, /owner, /pinned, /readers, /readers/name, /readers/role, /tags, /topics, /views, /weight]
      left_empty: [/readers/role]
      may_be_absent: [/password]
      never_returned: [/password]
      omitted: [/readers/role]
  - name: leave_out
    calls: [POST /notes 201, 'GET /notes/{id} 200']
    shows:
      left_empty: [/title]
      omitted: [/title]
  - name: update_one
    calls: ['PATCH /notes/{id} 200', 'GET /notes/{id} 200']
    shows:
      whole_body: []
  - name: update_all
    calls: ['PATCH /notes/{id} 200', 'GET /notes/{id} 200']
    shows:
      updated: [/body, /folder, /labels, /layout, /owner, /pinned, /readers, /tags, /title, /topics, /views, /weight]
  - name: remove
    calls: ['PATCH /notes/{id} 200', 'GET /notes/{id} 200']
    shows:
      clear: [/body, /folder, /labels, /layout, /owner, /pinned, /readers, /tags, /topics, /views, /weight]
  POST /stages:
  - name: least
    calls: [POST /stages 201, 'GET /stages/{id} 200']
    shows:
      accepted: [/StageName]
      left_empty: [/Tags]
      omitted: [/Tags]
  - name: everything
    calls: [POST /stages 201, 'GET /stages/{id} 200']
    shows:
      accepted: [/Tags, /Tags/Key, /Tags/Value]
  - name: update_one
    calls: ['PATCH /stages/{id} 200', 'GET /stages/{id} 200']
    shows:
      whole_body: []
  - name: update_all
    calls: ['PATCH /stages/{id} 200', 'GET /stages/{id} 200']
    shows:
      updated: [/StageName, /Tags]
responses: {}
