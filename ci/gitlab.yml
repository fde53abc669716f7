# The Topolens job for merge request pipelines. Include this file, or copy it. See docs/ci.md.
topolens:
  image: golang:1.26
  # Every pipeline has the stage .post. With an empty needs, the job starts at once and delays no other job.
  stage: .post
  needs: []
  interruptible: true
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    # GitLab shows a Code Quality report only if the target branch has a report too. This run writes that report, and checks no change.
    - if: $CI_COMMIT_BRANCH && $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
      allow_failure: true
      variables:
        TOPOLENS_BASE: $CI_COMMIT_SHA
  variables:
    TOPOLENS_DIRECTORY: .
    TOPOLENS_SOURCE: https://github.com/OWNER/topolens.git
    TOPOLENS_REF: main
  # Downloads or builds Topolens unless the image has it. This also keeps a project's default before_script out of the job.
  before_script:
    - |
      if ! command -v topolens > /dev/null; then
        build=$(mktemp -d)
        git -C "$build" init --quiet
        git -C "$build" fetch --quiet --depth 1 "$TOPOLENS_SOURCE" "$TOPOLENS_REF"
        git -C "$build" checkout --quiet FETCH_HEAD
        sh "$build/ci/download.sh" "$TOPOLENS_SOURCE" "$TOPOLENS_REF" "$build/bin" || exit 1
        if [ ! -e "$build/bin/topolens" ]; then
          if [ -n "${TOPOLENS_CAPTURE:-}" ]; then sh "$build/packaging/agent.sh" --required || exit 1; fi
          CGO_ENABLED=0 GOWORK=off go build -C "$build" -trimpath -o "$build/bin/" ./cmd/topolens
        fi
        export PATH="$build/bin:$PATH"
      fi
  script:
    - cd "$TOPOLENS_DIRECTORY"
    - if [ -n "${TOPOLENS_CAPTURE:-}" ]; then printf '%s\n' "$TOPOLENS_CAPTURE" | env -u TOPOLENS_GITLAB_TOKEN xargs topolens capture --verify; fi
    - topolens ci gitlab ${TOPOLENS_BASE:+"--base=$TOPOLENS_BASE"}
  artifacts:
    when: always
    expose_as: Topolens report
    paths: [topolens-report.md]
    reports:
      codequality: topolens-code-quality.json
