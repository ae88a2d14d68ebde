# `make test` holds the notebooks to the bundled images and to our style, so it fails on a student's
# own work. It runs when started by hand, or on each push if the repository variable MAINTAINER is true.
name: Maintainers' tests
on: [push, pull_request, workflow_dispatch]
permissions:
  contents: read
jobs:
  test:
    if: vars.MAINTAINER == 'true' || github.event_name == 'workflow_dispatch'
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version-file: .python-version
      - run: make test
