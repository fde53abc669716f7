include:
  - remote: https://raw.githubusercontent.com/OWNER/topolens/v1.2.3/ci/gitlab.yml
workflow: # without these rules, a merge request pipeline would run only the Topolens job and none of your jobs
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH && $CI_OPEN_MERGE_REQUESTS && $CI_PIPELINE_SOURCE == "push"
      when: never
    - when: always
topolens:
  image: maven:3-eclipse-temurin-21 # an image that runs your tests; without Go, it needs a release tag below
  variables:
    TOPOLENS_REF: v1.2.3
    TOPOLENS_CAPTURE: -o topology -- mvn -B test
  # If none of your other jobs may run for a merge request, add this line and name one of your stages:
  # stage: test
