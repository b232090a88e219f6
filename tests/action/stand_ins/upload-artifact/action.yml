name: upload-artifact
description: Copies a folder to /artifacts, which the test mounts.
inputs:
  name:
    description: The artifact.
  path:
    description: The folder.
  overwrite:
    description: Taken as true.
runs:
  using: composite
  steps:
    - shell: bash
      env:
        NAME: ${{ inputs.name }}
        FOLDER: ${{ inputs.path }}
      run: |
        rm -rf "/artifacts/$NAME"
        cp -r "$FOLDER" "/artifacts/$NAME"
        chmod -R a+rwX "/artifacts/$NAME"
