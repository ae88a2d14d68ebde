# The student's commands. They pass with any images and cells, once the notebooks are refreshed.
name: Report
on: [push, pull_request]
permissions:
  contents: read
jobs:
  report:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.15"]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - if: runner.os != 'Windows'
        run: make report check refresh
      - if: runner.os == 'Windows'
        shell: bash
        run: |
          pip install -r requirements.txt
          dirichlet-report
          pytest --nbval notebooks
          dirichlet-report --refresh
