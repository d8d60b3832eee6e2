- id: ctx-lsp
  name: ctx-lsp
  description: Refuses a commit that makes values in code, config and docs contradict each other.
  entry: ctx-lsp check --staged
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
  minimum_pre_commit_version: "3.2.0"
