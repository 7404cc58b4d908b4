name: kubeverdict
description: Tells whether Kubernetes would accept a pull request, annotates the lines that are wrong, and sums up the change.
branding: {icon: check-circle, color: blue}
inputs:
  arguments:
    description: The command, its flags and its paths, split at white space. .kubeverdict.yaml can hold the flags.
    default: check .
  version:
    description: A release's tag to download, or any other ref to build with cargo. By default the action's own ref.
    default: ""
  token:
    description: For the download.
    default: ${{ github.token }}
runs:
  using: composite
  steps:
    - shell: bash
      run: '"$GITHUB_ACTION_PATH/scripts/action"'
      env:
        ARGUMENTS: ${{ inputs.arguments }}
        VERSION: ${{ inputs.version }}
        ACTION_REF: ${{ github.action_ref }}
        REPOSITORY: ${{ github.action_repository || github.repository }}
        DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
        DOWNLOAD_TOKEN: ${{ inputs.token }}
