name: ctx-lsp
description: Marks the values that a pull request or a push makes contradict each other in code, config and docs.
inputs:
  since:
    description: The revision to compare with. The default is the pull request's target, or the commit before the push.
    default: ""
  root:
    description: The folder to check, from the job's workspace.
    default: "."
  baseline:
    description: A file of accepted conflicts, from the job's workspace.
    default: ""
runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v5
      with:
        python-version: "3.13"
        update-environment: false
    # Inputs pass through the environment, so that no shell reads them.
    - shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        INPUT_SINCE: ${{ inputs.since }}
        INPUT_ROOT: ${{ inputs.root }}
        INPUT_BASELINE: ${{ inputs.baseline }}
      run: |
        environment="$RUNNER_TEMP/ctx-lsp"
        python="$environment/bin/python"
        [ "$RUNNER_OS" != Windows ] || python="$environment/Scripts/python.exe"
        "$PYTHON" -I -m venv --clear --without-pip "$environment"
        "$PYTHON" -I -m pip --python "$python" install --quiet --no-compile --disable-pip-version-check "$GITHUB_ACTION_PATH"
        "$python" -I "$GITHUB_ACTION_PATH/clients/github/action.py"
