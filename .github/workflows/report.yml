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
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version-file: .python-version
      - if: runner.os != 'Windows'
        run: make report check refresh
      # The lines that the docs give for PowerShell.
      - if: runner.os == 'Windows'
        shell: pwsh
        run: |
          $PSNativeCommandUseErrorActionPreference = $true  # stop at the first that fails
          python -m venv .venv
          .\.venv\Scripts\pip install -r requirements.txt
          .\.venv\Scripts\dirichlet-report
          .\.venv\Scripts\pytest --nbval notebooks
          .\.venv\Scripts\dirichlet-report --refresh
