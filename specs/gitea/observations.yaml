# Written by providergen. It holds names of fields and statuses, and no values.
format: 2
resources:
  POST /orgs:
    /description: [accepted, left_empty, omitted, updated]
    /email: [accepted, left_empty, not_removable, omitted, updated]
    /full_name: [accepted, left_empty, omitted, updated]
    /location: [accepted, left_empty, omitted, updated]
    /repo_admin_change_team_access: [accepted, filled_with_zero, omitted, updated]
    /username: [accepted]
    /visibility: [accepted, filled_in, not_removable, omitted, updated]
    /website: [accepted, left_empty, omitted, updated]
  POST /orgs/{org}/repos:
    /allow_fast_forward_only_merge: [filled_in, not_removable, updated]
    /allow_manual_merge: [filled_with_zero, not_removable, updated]
    /allow_merge_commits: [filled_in, not_removable, updated]
    /allow_rebase: [filled_in, not_removable, updated]
    /allow_rebase_explicit: [filled_in, not_removable, updated]
    /allow_rebase_update: [filled_in, not_removable, updated]
    /allow_squash_merge: [filled_in, not_removable, updated]
    /archived: [filled_with_zero, updated]
    /auto_init: [never_returned, omitted]
    /autodetect_manual_merge: [filled_with_zero]
    /default_allow_maintainer_edit: [filled_with_zero]
    /default_branch: [accepted, filled_in, not_removable, omitted, updated]
    /default_delete_branch_after_merge: [filled_with_zero]
    /default_merge_style: [filled_in]
    /description: [accepted, left_empty, omitted, updated]
    /enable_prune: [never_returned]
    /external_tracker: [left_empty]
    /external_tracker/external_tracker_format: [never_returned]
    /external_tracker/external_tracker_regexp_pattern: [never_returned]
    /external_tracker/external_tracker_style: [never_returned]
    /external_tracker/external_tracker_url: [never_returned]
    /external_wiki: [left_empty]
    /external_wiki/external_wiki_url: [never_returned]
    /gitignores: [never_returned, omitted]
    /has_actions: [filled_with_zero]
    /has_code: [filled_in, not_removable, updated]
    /has_issues: [filled_in, not_removable, updated]
    /has_packages: [filled_in, not_removable, updated]
    /has_projects: [filled_in, not_removable, updated]
    /has_pull_requests: [filled_in, not_removable, updated]
    /has_releases: [filled_in, not_removable, updated]
    /has_wiki: [filled_in, not_removable, updated]
    /ignore_whitespace_conflicts: [filled_with_zero]
    /internal_tracker: [filled_in]
    /internal_tracker/allow_only_contributors_to_track_time: [never_returned]
    /internal_tracker/enable_issue_dependencies: [never_returned]
    /internal_tracker/enable_time_tracker: [never_returned]
    /issue_labels: [omitted]
    /license: [never_returned, omitted]
    /mirror_interval: [left_empty]
    /name: [accepted]
    /object_format_name: [accepted, filled_in, omitted]
    /private: [accepted, filled_with_zero, omitted, updated]
    /projects_mode: [filled_in]
    /readme: [never_returned, omitted]
    /template: [accepted, filled_with_zero, omitted, updated]
    /topics: [left_empty, normalised, updated]
    /trust_model: [never_returned, omitted]
    /website: [left_empty, updated]
  POST /orgs/{org}/teams:
    /can_create_org_repo: [accepted, filled_with_zero, omitted, updated]
    /description: [accepted, left_empty, omitted, updated]
    /includes_all_repositories: [accepted, filled_with_zero, omitted, updated]
    /name: [accepted, updated]
    /permission: [filled_in, ignored, never_returned, omitted]
    /units: [accepted, filled_in, normalised, omitted]
    /units_map: [filled_in, omitted]
  POST /repos/{owner}/{repo}/hooks:
    /active: [accepted, filled_with_zero, omitted, updated]
    /authorization_header: [accepted, left_empty, omitted, updated]
    /branch_filter: [accepted, left_empty, omitted, updated]
    /config: [accepted]
    /events: [accepted, filled_in, moves, omitted]
    /type: [accepted]
  POST /repos/{owner}/{repo}/labels:
    /color: [accepted, updated]
    /description: [accepted, left_empty, omitted, updated]
    /exclusive: [accepted, filled_with_zero, omitted, updated]
    /is_archived: [accepted, filled_with_zero, omitted, updated]
    /name: [accepted, updated]
  POST /user/applications/oauth2:
    /confidential_client: [accepted, filled_with_zero, omitted, updated]
    /name: [accepted, required, updated]
    /redirect_uris: [accepted, required, updated]
    /skip_secondary_authorization: [accepted, filled_with_zero, omitted, updated]
settings:
  POST /orgs:
    send_back: true
    whole_body: true
    /description:
      clear: [empty]
    /full_name:
      clear: [empty]
    /location:
      clear: [empty]
    /repo_admin_change_team_access:
      clear: [empty]
    /website:
      clear: [empty]
  POST /orgs/{org}/repos:
    whole_body: false
    /archived:
      clear: [empty]
    /description:
      clear: [empty]
    /external_tracker/external_tracker_format: {may_be_absent: true}
    /external_tracker/external_tracker_regexp_pattern: {may_be_absent: true}
    /external_tracker/external_tracker_style: {may_be_absent: true}
    /external_tracker/external_tracker_url: {may_be_absent: true}
    /external_wiki/external_wiki_url: {may_be_absent: true}
    /internal_tracker/allow_only_contributors_to_track_time: {may_be_absent: true}
    /internal_tracker/enable_issue_dependencies: {may_be_absent: true}
    /internal_tracker/enable_time_tracker: {may_be_absent: true}
    /private:
      clear: [empty]
    /template:
      clear: [empty]
    /topics:
      clear: [empty]
    /website:
      clear: [empty]
  POST /orgs/{org}/teams:
    whole_body: false
    /can_create_org_repo:
      clear: [empty]
    /description:
      clear: [empty]
  POST /repos/{owner}/{repo}/hooks:
    send_back: true
    whole_body: true
    /authorization_header:
      clear: [empty]
    /branch_filter:
      clear: [empty]
    /events: {server_adds: true}
  POST /repos/{owner}/{repo}/labels:
    send_back: true
    whole_body: true
    /description:
      clear: [empty]
    /exclusive:
      clear: [empty]
    /is_archived:
      clear: [empty]
  POST /user/applications/oauth2:
    send_back: true
    whole_body: true
    /confidential_client:
      clear: [empty]
    /skip_secondary_authorization:
      clear: [empty]
habits:
  clear: [empty]
  fills_zeros: true
experiments:
  POST /orgs:
  - name: least
    calls: [POST /orgs 201, 'GET /orgs/{org} 200']
    shows:
      accepted: [/username]
      filled_in: [/visibility]
      filled_with_zero: [/repo_admin_change_team_access]
      left_empty: [/description, /email, /full_name, /location, /website]
      omitted: [/description, /email, /full_name, /location, /repo_admin_change_team_access, /visibility, /website]
  - name: everything
    calls: [POST /orgs 201, 'GET /orgs/{org} 200']
    shows:
      accepted: [/description, /email, /full_name, /location, /repo_admin_change_team_access, /visibility, /website]
  - name: update_one
    calls: ['PATCH /orgs/{org} 200', 'GET /orgs/{org} 200', 'PATCH /orgs/{org} 200', 'GET /orgs/{org} 200']
    shows:
      send_back: []
      whole_body: []
  - name: update_all
    calls: ['PATCH /orgs/{org} 200', 'GET /orgs/{org} 200']
    shows:
      updated: [/description, /email, /full_name, /location, /repo_admin_change_team_access, /visibility, /website]
  - name: remove
    calls: ['PATCH /orgs/{org} 200', 'GET /orgs/{org} 200']
    shows:
      clear: [/description, /full_name, /location, /repo_admin_change_team_access, /website]
      not_removable: [/email, /visibility]
  POST /orgs/{org}/repos:
  - name: least
    calls: ['POST /orgs/{org}/repos 201', 'GET /repos/{owner}/{repo} 200']
    shows:
      accepted: [/name]
      filled_in: [/allow_fast_forward_only_merge, /allow_merge_commits, /allow_rebase, /allow_rebase_explicit, /allow_rebase_update, /allow_squash_merge, /default_branch, /default_merge_style, /has_code, /has_issues, /has_packages, /has_projects, /has_pull_requests, /has_releases, /has_wiki, /internal_tracker, /object_format_name, /projects_mode]
      filled_with_zero: [/allow_manual_merge, /archived, /autodetect_manual_merge, /default_allow_maintainer_edit, /default_delete_branch_after_merge, /has_actions, /ignore_whitespace_conflicts, /private, /template]
      left_empty: [/description, /external_tracker, /external_wiki, /mirror_interval, /topics, /website]
      omitted: [/auto_init, /default_branch, /description, /gitignores, /issue_labels, /license, /object_format_name, /private, /readme, /template, /trust_model]
  - name: part
    calls: ['POST /orgs/{org}/repos 201', 'GET /repos/{owner}/{repo} 200']
    shows:
      accepted: [/default_branch, /description, /object_format_name, /private, /template]
      never_returned: [/auto_init, /gitignores, /license, /readme, /trust_model]
  - name: update_one
    calls: ['PATCH /repos/{owner}/{repo} 200', 'GET /repos/{owner}/{repo} 200']
    shows:
      whole_body: []
  - name: update_all
    calls: ['PATCH /repos/{owner}/{repo} 200', 'PUT /repos/{owner}/{repo}/topics 204', 'GET /repos/{owner}/{repo} 200']
    shows:
      may_be_absent: [/external_tracker/external_tracker_format, /external_tracker/external_tracker_regexp_pattern, /external_tracker/external_tracker_style, /external_tracker/external_tracker_url, /external_wiki/external_wiki_url, /internal_tracker/allow_only_contributors_to_track_time, /internal_tracker/enable_issue_dependencies, /internal_tracker/enable_time_tracker]
      never_returned: [/enable_prune, /external_tracker/external_tracker_format, /external_tracker/external_tracker_regexp_pattern, /external_tracker/external_tracker_style, /external_tracker/external_tracker_url, /external_wiki/external_wiki_url, /internal_tracker/allow_only_contributors_to_track_time, /internal_tracker/enable_issue_dependencies, /internal_tracker/enable_time_tracker]
      normalised: [/topics]
      updated: [/allow_fast_forward_only_merge, /allow_manual_merge, /allow_merge_commits, /allow_rebase, /allow_rebase_explicit, /allow_rebase_update, /allow_squash_merge, /archived, /default_branch, /description, /has_code, /has_issues, /has_packages, /has_projects, /has_pull_requests, /has_releases, /has_wiki, /private, /template, /topics, /website]
  - name: remove
    calls: ['PATCH /repos/{owner}/{repo} 200', 'PUT /repos/{owner}/{repo}/topics 204', 'GET /repos/{owner}/{repo} 200']
    shows:
      clear: [/archived, /description, /private, /template, /topics, /website]
  - name: remove
    calls: ['PATCH /repos/{owner}/{repo} 200', 'GET /repos/{owner}/{repo} 200']
    shows:
      not_removable: [/allow_fast_forward_only_merge, /allow_manual_merge, /allow_merge_commits, /allow_rebase, /allow_rebase_explicit, /allow_rebase_update, /allow_squash_merge, /default_branch, /has_code, /has_issues, /has_packages, /has_projects, /has_pull_requests, /has_releases, /has_wiki]
  POST /orgs/{org}/teams:
  - name: least
    calls: ['POST /orgs/{org}/teams 201', 'GET /teams/{id} 200']
    shows:
      accepted: [/name, /units]
      filled_in: [/permission, /units_map]
      filled_with_zero: [/can_create_org_repo, /includes_all_repositories]
      left_empty: [/description]
      normalised: [/units]
      omitted: [/can_create_org_repo, /description, /includes_all_repositories, /permission, /units_map]
  - name: everything
    calls: ['POST /orgs/{org}/teams 201', 'GET /teams/{id} 200']
    shows:
      accepted: [/can_create_org_repo, /description, /includes_all_repositories]
  - name: leave_out
    calls: ['POST /orgs/{org}/teams 201', 'GET /teams/{id} 200']
    shows:
      filled_in: [/units]
      omitted: [/units]
  - name: part
    calls: ['POST /orgs/{org}/teams 201', 'GET /teams/{id} 200']
    shows:
      ignored: [/permission]
      never_returned: [/permission]
  - name: update_one
    calls: ['PATCH /teams/{id} 200', 'GET /teams/{id} 200']
    shows:
      whole_body: []
  - name: update_all
    calls: ['PATCH /teams/{id} 200', 'GET /teams/{id} 200']
    shows:
      updated: [/can_create_org_repo, /description, /includes_all_repositories, /name]
  - name: remove
    calls: ['PATCH /teams/{id} 200', 'GET /teams/{id} 200']
    shows:
      clear: [/can_create_org_repo, /description]
  POST /repos/{owner}/{repo}/hooks:
  - name: least
    calls: ['POST /repos/{owner}/{repo}/hooks 201', 'GET /repos/{owner}/{repo}/hooks/{id} 200']
    shows:
      accepted: [/config, /events, /type]
      filled_with_zero: [/active]
      left_empty: [/authorization_header, /branch_filter]
      omitted: [/active, /authorization_header, /branch_filter]
      server_adds: [/events]
  - name: read_twice
    calls: ['GET /repos/{owner}/{repo}/hooks/{id} 200', 'GET /repos/{owner}/{repo}/hooks/{id} 200']
    shows:
      moves: [/events]
  - name: leave_out
    calls: ['POST /repos/{owner}/{repo}/hooks 201', 'GET /repos/{owner}/{repo}/hooks/{id} 200']
    shows:
      filled_in: [/events]
      omitted: [/events]
  - name: everything
    calls: ['POST /repos/{owner}/{repo}/hooks 201', 'GET /repos/{owner}/{repo}/hooks/{id} 200']
    shows:
      accepted: [/active, /authorization_header, /branch_filter]
  - name: update_one
    calls: ['PATCH /repos/{owner}/{repo}/hooks/{id} 200', 'GET /repos/{owner}/{repo}/hooks/{id} 200', 'PATCH /repos/{owner}/{repo}/hooks/{id} 200', 'GET /repos/{owner}/{repo}/hooks/{id} 200']
    shows:
      send_back: []
      whole_body: []
  - name: update_all
    calls: ['PATCH /repos/{owner}/{repo}/hooks/{id} 200', 'GET /repos/{owner}/{repo}/hooks/{id} 200']
    shows:
      updated: [/active, /authorization_header, /branch_filter]
  - name: remove
    calls: ['PATCH /repos/{owner}/{repo}/hooks/{id} 200', 'GET /repos/{owner}/{repo}/hooks/{id} 200']
    shows:
      clear: [/authorization_header, /branch_filter]
  POST /repos/{owner}/{repo}/labels:
  - name: least
    calls: ['POST /repos/{owner}/{repo}/labels 201', 'GET /repos/{owner}/{repo}/labels/{id} 200']
    shows:
      accepted: [/color, /name]
      filled_with_zero: [/exclusive, /is_archived]
      left_empty: [/description]
      omitted: [/description, /exclusive, /is_archived]
  - name: everything
    calls: ['POST /repos/{owner}/{repo}/labels 201', 'GET /repos/{owner}/{repo}/labels/{id} 200']
    shows:
      accepted: [/description, /exclusive, /is_archived]
  - name: update_one
    calls: ['PATCH /repos/{owner}/{repo}/labels/{id} 200', 'GET /repos/{owner}/{repo}/labels/{id} 200', 'PATCH /repos/{owner}/{repo}/labels/{id} 200', 'GET /repos/{owner}/{repo}/labels/{id} 200']
    shows:
      send_back: []
      whole_body: []
  - name: update_all
    calls: ['PATCH /repos/{owner}/{repo}/labels/{id} 200', 'GET /repos/{owner}/{repo}/labels/{id} 200']
    shows:
      updated: [/color, /description, /exclusive, /is_archived, /name]
  - name: remove
    calls: ['PATCH /repos/{owner}/{repo}/labels/{id} 200', 'GET /repos/{owner}/{repo}/labels/{id} 200']
    shows:
      clear: [/description, /exclusive, /is_archived]
  POST /user/applications/oauth2:
  - name: least
    calls: [POST /user/applications/oauth2 201, 'GET /user/applications/oauth2/{id} 200']
    shows:
      accepted: [/name, /redirect_uris]
      filled_with_zero: [/confidential_client, /skip_secondary_authorization]
      omitted: [/confidential_client, /skip_secondary_authorization]
  - name: leave_out
    calls: [POST /user/applications/oauth2 422, POST /user/applications/oauth2 201]
    shows:
      required: [/name, /redirect_uris]
  - name: everything
    calls: [POST /user/applications/oauth2 201, 'GET /user/applications/oauth2/{id} 200']
    shows:
      accepted: [/confidential_client, /skip_secondary_authorization]
  - name: update_one
    calls: ['PATCH /user/applications/oauth2/{id} 422', 'PATCH /user/applications/oauth2/{id} 200', 'GET /user/applications/oauth2/{id} 200']
    shows:
      send_back: []
      whole_body: []
  - name: update_all
    calls: ['PATCH /user/applications/oauth2/{id} 200', 'GET /user/applications/oauth2/{id} 200']
    shows:
      updated: [/confidential_client, /name, /redirect_uris, /skip_secondary_authorization]
  - name: remove
    calls: ['PATCH /user/applications/oauth2/{id} 200', 'GET /user/applications/oauth2/{id} 200']
    shows:
      clear: [/confidential_client, /skip_secondary_authorization]
responses: {}
