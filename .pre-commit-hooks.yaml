- id: iterlint
  name: iterlint
  description: Find errors that an iterator delivers and no loop reads, in the changed files.
  entry: iterlint --force-exclude
  language: python
  types_or: [python, jupyter]
  require_serial: true

- id: iterlint-project
  name: iterlint (whole project)
  description: The same in every file, since a changed producer can break an untouched consumer.
  entry: iterlint
  language: python
  pass_filenames: false
  always_run: true
