name: checkout
description: Leaves what actions/checkout does on a runner, which is one commit, no credentials and another owner.
inputs:
  persist-credentials:
    description: Taken as false.
  token:
    description: For the fetch.
    default: ${{ github.token }}
runs:
  using: composite
  steps:
    - shell: bash
      env:
        TOKEN: ${{ inputs.token }}
      run: |
        git init -q .
        git remote add origin "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY"
        login=$(printf 'x-access-token:%s' "$TOKEN" | base64 -w0)
        git -c http.extraheader="Authorization: Basic $login" fetch -q --depth=1 origin "$GITHUB_SHA"
        git checkout -q FETCH_HEAD
        chown -R 1001:1001 .
