# The Topolens job for merge request pipelines. Include this file, or copy it. See docs/ci.md.
topolens:
  image: golang:1.26
  needs: []
  interruptible: true
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    TOPOLENS_DIRECTORY: .
    TOPOLENS_SOURCE: https://github.com/OWNER/topolens.git
    TOPOLENS_REF: main
  # Builds Topolens unless the image has it. This also keeps a project's default before_script out of the job.
  before_script:
    - |
      if ! command -v topolens > /dev/null; then
        build=$(mktemp -d)
        git -C "$build" init --quiet
        git -C "$build" fetch --quiet --depth 1 "$TOPOLENS_SOURCE" "$TOPOLENS_REF"
        git -C "$build" checkout --quiet FETCH_HEAD
        CGO_ENABLED=0 GOWORK=off go build -C "$build" -trimpath -o "$build/bin/" ./cmd/topolens
        export PATH="$build/bin:$PATH"
      fi
  script:
    - cd "$TOPOLENS_DIRECTORY"
    - topolens ci gitlab
  artifacts:
    when: always
    expose_as: Topolens report
    paths: [topolens-report.md]
