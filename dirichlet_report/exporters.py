"""The report as nbconvert formats, which JupyterLab lists under File > Save and Export."""

from pathlib import Path
from typing import Any

from nbconvert.exporters import Exporter
from nbformat import NotebookNode


class PDFExporter(Exporter):
    export_from_notebook = "Report PDF"
    output_mimetype = "application/pdf"
    suffix = ".pdf"

    def from_notebook_node(
        self,
        nb: NotebookNode,
        resources: dict[str, Any] | None = None,
        **options: object,
    ) -> tuple[Any, dict[str, Any]]:
        from .document.merge import export_stored  # JupyterLab imports this module just to list it
        from .notebooks.notebook import Notebook

        nb, resources = super().from_notebook_node(nb, resources, **options)
        place = resources["metadata"]
        book = [Notebook(Path(place.get("path") or "", f"{place['name']}.ipynb").resolve(), nb)]
        no_input = self.config.TemplateExporter.get("exclude_input") or None
        report = export_stored(book, self.suffix == ".pdf", no_input=no_input)
        return report, resources | {"output_extension": self.suffix}


class HTMLExporter(PDFExporter):
    export_from_notebook = "Report HTML"
    output_mimetype = "text/html"
    suffix = ".html"
