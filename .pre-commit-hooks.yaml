# One run sees all the files, since a launch and its kernel may lie in different ones.
# Python files are among them for the CUDA that they may embed.
- id: cudalaunch-lint
  name: cudalaunch-lint
  description: Find the CUDA launches and lines that waste the GPU.
  entry: cudalaunch-lint
  language: python
  types_or: [cuda, python]
  require_serial: true
- id: cudalaunch-fix
  name: cudalaunch-lint --fix
  description: Apply the safe fixes, and report what is left.
  entry: cudalaunch-lint --fix
  language: python
  types_or: [cuda, python]
  require_serial: true
# The same with the linter on the PATH, so nothing is compiled.
- id: cudalaunch-lint-system
  name: cudalaunch-lint
  description: Find the CUDA launches and lines that waste the GPU, with the installed linter.
  entry: cudalaunch-lint
  language: system
  types_or: [cuda, python]
  require_serial: true
- id: cudalaunch-fix-system
  name: cudalaunch-lint --fix
  description: Apply the safe fixes, and report what is left, with the installed linter.
  entry: cudalaunch-lint --fix
  language: system
  types_or: [cuda, python]
  require_serial: true
