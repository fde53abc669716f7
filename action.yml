name: Topolens
description: Fail a pull request that breaks the state of a Kafka Streams application, and say how to fix it
branding:
  icon: git-merge
  color: blue

inputs:
  working-directory:
    description: The folder that contains topolens.yaml. Each folder gets its own comment on the pull request
    default: .
  capture:
    description: >-
      The arguments of topolens capture, such as "-o topology -- mvn -B test". The action then runs your tests,
      fails if a committed snapshot does not match the code, and puts its annotations on the lines of your code
  base:
    description: The branch, tag or full commit id to compare with. By default it comes from the event
  fail-on:
    description: The lowest verdict that fails the check (breaking, caution or off). By default it comes from topolens.yaml
  page:
    description: The address of your copy of the Topolens page, for the Compare link. By default it comes from topolens.yaml
  comment:
    description: Whether to write and update a comment on the pull request (true or false)
    default: "true"
  token:
    description: The token that fetches the base commit and writes the comment
    default: ${{ github.token }}
  binary:
    description: An installed topolens, as a command or an absolute path. By default the action downloads or builds Topolens

# Values reach the scripts through env only, so that no shell reads them as code.
runs:
  using: composite
  steps:
    # If there is no release to download, this step outputs a cache key for the build.
    # The cache of setup-go does not work here, because its key comes from files in the workspace.
    # The paths are outputs because, in a container, the contexts have the host's paths.
    - id: source
      if: inputs.binary == ''
      shell: bash
      env:
        REPOSITORY: ${{ github.action_repository }}
        REF: ${{ github.action_ref }}
        CAPTURE: ${{ inputs.capture }}
      run: |
        cd "$GITHUB_ACTION_PATH"
        sh ci/download.sh "$GITHUB_SERVER_URL/$REPOSITORY" "$REF" "$RUNNER_TEMP/topolens"
        if [ -e "$RUNNER_TEMP/topolens/topolens" ]; then exit 0; fi
        if ! command -v git > /dev/null; then
          echo "::error::Topolens needs git. Install it in the job's image, before actions/checkout runs."
          exit 2
        fi
        hash=$(find . -name .git -prune -o -type f -exec git hash-object {} + | sort | git hash-object --stdin)
        {
          echo "key=topolens-$RUNNER_OS-$RUNNER_ARCH-$hash${CAPTURE:+-agent}"
          echo "folder=$RUNNER_TEMP/topolens"
          echo "module=$GITHUB_ACTION_PATH/go.mod"
        } >> "$GITHUB_OUTPUT"
    - id: cache
      if: steps.source.outputs.key != ''
      uses: actions/cache/restore@v5
      with:
        key: ${{ steps.source.outputs.key }}
        path: ${{ steps.source.outputs.folder }}
    - if: steps.source.outputs.key != '' && steps.cache.outputs.cache-hit != 'true'
      uses: actions/setup-go@v6
      with:
        go-version-file: ${{ steps.source.outputs.module }}
        cache: false
    - if: steps.source.outputs.key != '' && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      env:
        CGO_ENABLED: "0"
        GOWORK: "off"
        CAPTURE: ${{ inputs.capture }}
      run: |
        if [ -n "$CAPTURE" ]; then sh "$GITHUB_ACTION_PATH/packaging/agent.sh" --required; fi
        go build -C "$GITHUB_ACTION_PATH" -trimpath -buildvcs=false -o "$RUNNER_TEMP/topolens/" ./cmd/topolens
    # Save the cache now, because a failing job does not save it at the end.
    - if: steps.source.outputs.key != '' && steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        key: ${{ steps.source.outputs.key }}
        path: ${{ steps.source.outputs.folder }}
    # The tests run in a step of their own, which does not get the token. xargs splits the arguments, and respects quotes.
    - if: inputs.capture != ''
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        BINARY: ${{ inputs.binary }}
        CAPTURE: ${{ inputs.capture }}
      run: printf '%s\n' "$CAPTURE" | xargs "${BINARY:-$RUNNER_TEMP/topolens/topolens}" capture --verify
    - shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        BINARY: ${{ inputs.binary }}
        BASE: ${{ inputs.base }}
        FAIL_ON: ${{ inputs.fail-on }}
        PAGE: ${{ inputs.page }}
        COMMENT: ${{ inputs.comment }}
        GITHUB_TOKEN: ${{ inputs.token }}
      run: |
        "${BINARY:-$RUNNER_TEMP/topolens/topolens}" ci github --comment="$COMMENT" \
          ${BASE:+"--base=$BASE"} ${FAIL_ON:+"--fail-on=$FAIL_ON"} ${PAGE:+"--page=$PAGE"}
