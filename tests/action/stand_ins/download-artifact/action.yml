name: download-artifact
description: Copies folders from /artifacts, which the test mounts.
inputs:
  pattern:
    description: The artifacts.
  path:
    description: Where they go.
  run-id:
    description: Ignored.
  github-token:
    description: Ignored.
runs:
  using: composite
  steps:
    - shell: bash
      env:
        PATTERN: ${{ inputs.pattern }}
        FOLDER: ${{ inputs.path }}
      run: |
        mkdir -p "$FOLDER"
        cp -r /artifacts/$PATTERN "$FOLDER"
