# Both judge the whole repository, as a file's verdict can depend on any other file, and on one that is deleted.
- id: kubeverdict
  name: kubeverdict
  description: Tells whether Kubernetes would accept the repository's manifests. Builds kubeverdict on first use.
  language: rust
  entry: kubeverdict check .
  pass_filenames: false
  always_run: true
- id: kubeverdict-installed
  name: kubeverdict
  description: The same with the kubeverdict that is on PATH.
  language: system
  entry: kubeverdict check .
  pass_filenames: false
  always_run: true
