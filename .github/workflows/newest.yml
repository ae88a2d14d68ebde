# `pip install git+URL` gets the newest releases and not our pins, so each week those are tested too.
# Like the maintainers' tests, it runs when started by hand, or if the repository variable MAINTAINER is true.
name: Newest releases
on:
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:
permissions:
  contents: read
jobs:
  test:
    if: vars.MAINTAINER == 'true' || github.event_name == 'workflow_dispatch'
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version-file: .python-version
      - run: pip install uv
      - run: make pins
      - run: git diff --unified=0 requirements
      - run: make test
