include:
  - remote: https://raw.githubusercontent.com/OWNER/topolens/main/ci/gitlab.yml
workflow: # without these rules, a merge request pipeline would run only the Topolens job and none of your jobs
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH && $CI_OPEN_MERGE_REQUESTS && $CI_PIPELINE_SOURCE == "push"
      when: never
    - when: always
# If none of your other jobs may run for a merge request, add these lines and name one of your stages:
# topolens:
#   stage: test
