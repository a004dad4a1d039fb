name: providergen
description: Regenerate a provider, and report what a pull request changes for its users.

inputs:
  config:
    description: The config.
    required: false
  spec:
    description: The spec, if the config does not name one.
    required: false
  out:
    description: The committed output folder, as a relative path. By default the config's `out`, or else out.
    required: false
  base:
    description: The revision to compare with. By default, what the pull request is merged into.
    required: false
  released:
    description: The last released version, from which the report works out the next.
    required: false
  comment:
    description: Whether to comment on the pull request.
    default: "true"
  fail-on-stale:
    description: Whether to fail if the committed output is not what the spec and config generate.
    default: "true"
  token:
    description: The token that comments. It needs write access to pull requests.
    default: ${{ github.token }}

outputs:
  breaking:
    description: Whether there is a breaking change that the config does not accept.
    value: ${{ steps.compare.outputs.breaking }}
  stale:
    description: Whether regenerating changed the output folder.
    value: ${{ steps.regenerate.outputs.stale }}
  report:
    description: The path of the report, in Markdown.
    value: ${{ steps.compare.outputs.report }}

# Inputs reach the scripts through `env` alone, so that the shell never reads one as code.
runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.11"
        update-environment: false

    - id: install
      name: Install providergen
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        "$PYTHON" -m venv "$RUNNER_TEMP/providergen"
        "$RUNNER_TEMP/providergen/bin/pip" install --quiet "$GITHUB_ACTION_PATH"

    - id: regenerate
      name: Regenerate
      shell: bash
      env:
        CONFIG: ${{ inputs.config }}
        SPEC: ${{ inputs.spec }}
        OUT: ${{ inputs.out }}
      run: |
        providergen=$RUNNER_TEMP/providergen/bin/providergen
        if [ -z "$OUT" ]; then
          OUT=$("$RUNNER_TEMP/providergen/bin/python" -I -c '
        import os
        from providergen.config import load_config
        from providergen.findings import InputError
        try:
            print(os.path.relpath(load_config(os.environ["CONFIG"] or None).out))
        except InputError:
            print("out")  # generate says what is wrong with the config.
        ')
        fi
        echo "out=$OUT" >> "$GITHUB_OUTPUT"
        arguments=(--out "$OUT" ${CONFIG:+--config "$CONFIG"} ${SPEC:+-- "$SPEC"})
        if "$providergen" generate --check "${arguments[@]}"; then
          echo stale=false >> "$GITHUB_OUTPUT"
        else
          "$providergen" generate "${arguments[@]}"
          echo stale=true >> "$GITHUB_OUTPUT"
        fi

    - id: compare
      name: Compare
      shell: bash
      env:
        CONFIG: ${{ inputs.config }}
        OUT: ${{ steps.regenerate.outputs.out }}
        BASE: ${{ inputs.base }}
        EVENT_BASE: ${{ github.event.pull_request.base.sha || github.event.repository.default_branch }}
        EVENT_HEAD: ${{ github.event.pull_request.head.sha }}
        RELEASED: ${{ inputs.released }}
        STALE: ${{ steps.regenerate.outputs.stale }}
      run: |
        if [ -z "$BASE" ]; then
          # GitHub merges a pull request into the branch as it is now, and the event's base may be
          # older. cat-file shows the parents even in a shallow clone.
          read -r first second _ <<< "$(git cat-file commit HEAD | sed -n '1,/^$/s/^parent //p' | xargs)"
          BASE=$EVENT_BASE
          if [ -n "$second" ] && [ "$second" = "$EVENT_HEAD" ]; then BASE=$first; fi
        fi
        if ! commit=$(git rev-parse --verify --quiet --end-of-options "$BASE^{commit}"); then
          git fetch --quiet --no-tags --depth=1 --end-of-options origin "$BASE"
          commit=$(git rev-parse FETCH_HEAD)
        fi
        report=$(mktemp "$RUNNER_TEMP/providergen-report.XXXXXX")
        status=0
        if git cat-file -e "$commit:./$OUT/model.json" 2> /dev/null; then
          "$RUNNER_TEMP/providergen/bin/providergen" diff --format markdown \
            ${CONFIG:+--config "$CONFIG"} ${RELEASED:+--released "$RELEASED"} \
            -- "$commit:./$OUT" "$OUT" > "$report" || status=$?
        else
          echo "The base has no model.json, so there is nothing to compare with." > "$report"
        fi
        if [ "$status" -gt 1 ] || [ ! -s "$report" ]; then exit 2; fi
        if [ "$STALE" = true ]; then
          printf '\n%s\n' "**The committed output is stale.** Regenerate it and commit." >> "$report"
        fi
        cat "$report" >> "$GITHUB_STEP_SUMMARY"
        echo "report=$report" >> "$GITHUB_OUTPUT"
        echo "breaking=$([ "$status" = 1 ] && echo true || echo false)" >> "$GITHUB_OUTPUT"

    - id: comment
      name: Comment
      if: inputs.comment == 'true' && github.event.pull_request.number
      shell: bash
      env:
        GH_TOKEN: ${{ inputs.token }}
        NUMBER: ${{ github.event.pull_request.number }}
        OUT: ${{ steps.regenerate.outputs.out }}
        REPORT: ${{ steps.compare.outputs.report }}
      run: |
        # One comment for each output folder, edited on every push.
        marker="<!-- providergen $(printf %s "$OUT" | git hash-object --stdin) -->"
        { echo "$marker"; echo; cat "$REPORT"; } > "$REPORT.comment"
        issues=repos/$GITHUB_REPOSITORY/issues
        post() {
          ours=".[] | select(.body | startswith(\"$marker\")) | .id"
          ids=$(gh api --paginate "$issues/$NUMBER/comments" --jq "$ours") || return
          if [ -n "$ids" ]; then
            gh api --method PATCH "$issues/comments/${ids%%$'\n'*}" --field "body=@$REPORT.comment"
          else
            gh api --method POST "$issues/$NUMBER/comments" --field "body=@$REPORT.comment"
          fi
        }
        # The token of a pull request from a fork cannot write.
        post > /dev/null || echo "::warning::Could not comment. The report is in the job summary."

    - id: verdict
      name: Fail on a breaking change or stale output
      shell: bash
      env:
        BREAKING: ${{ steps.compare.outputs.breaking }}
        STALE: ${{ steps.regenerate.outputs.stale }}
        FAIL_ON_STALE: ${{ inputs.fail-on-stale }}
      run: |
        status=0
        if [ "$BREAKING" = true ]; then
          echo "::error::A breaking change is not accepted in the config. See the job summary."
          status=1
        fi
        if [ "$STALE" = true ] && [ "$FAIL_ON_STALE" = true ]; then
          echo "::error::The committed output is stale. Run providergen generate, and commit."
          status=1
        fi
        exit "$status"
