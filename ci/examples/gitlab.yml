include:
  - remote: https://raw.githubusercontent.com/OWNER/topolens/main/ci/gitlab.yml
workflow: # or a merge request's pipeline would hold this job and none of yours
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH && $CI_OPEN_MERGE_REQUESTS && $CI_PIPELINE_SOURCE == "push"
      when: never
    - when: always
# If a merge request can start none of your other jobs, add these lines with one of your stages:
# topolens:
#   stage: test
