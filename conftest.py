"""`pytest --nbval notebooks` runs the cells as a refresh does, and compares figures too."""

pytest_plugins = ["dirichlet_report.regression.plugin"]
