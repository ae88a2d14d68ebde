name: README commands
on: [push, pull_request]
permissions:
  contents: read
jobs:
  report:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.14"]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - if: runner.os != 'Windows'
        run: make report AUTHOR="Your Name" test
      - if: runner.os == 'Windows'
        shell: bash
        run: |
          pip install -r requirements.txt
          dirichlet-report --author "Your Name"
          pytest --nbval --nbval-current-env notebooks
          dirichlet-report --refresh
