"""The report as nbconvert formats, which JupyterLab lists under File > Save and Export."""

from pathlib import Path
from typing import Any

from nbconvert.exporters import Exporter, TemplateExporter
from nbformat import NotebookNode
from traitlets import default

from .export import export_stored
from .notebooks.notebook import Notebook

POSITION = "report_position"  # in a cell's metadata, while nbconvert's preprocessors run


class _ReportExporter(TemplateExporter):
    """It has no template, but takes over the options that leave cells, code or outputs out."""

    def _report(
        self, node: NotebookNode, resources: dict[str, Any] | None, for_print: bool
    ) -> tuple[bytes, dict[str, Any]]:
        marked = [
            NotebookNode(cell, metadata=NotebookNode(cell.metadata, **{POSITION: index}))
            for index, cell in enumerate(node.cells)
        ]
        processed, resources = Exporter.from_notebook_node(
            self, NotebookNode(node, cells=marked), resources
        )
        place = resources["metadata"]
        path = Path(place.get("path") or "", f"{place['name']}.ipynb").resolve()
        notebook = Notebook(path, NotebookNode(processed, cells=self._cells(processed)))
        return export_stored([notebook], for_print), resources

    def _cells(self, processed: NotebookNode) -> list[NotebookNode]:
        """A blank stands for each removed cell, so that messages number cells as the file does."""
        cells: list[NotebookNode] = []
        for cell in processed.cells:
            blanks = cell.metadata.get(POSITION, 0) - len(cells)
            metadata = NotebookNode(tags=["remove-cell"])
            cells += [NotebookNode(cell_type="markdown", source="", metadata=metadata)] * blanks
            cell.metadata["tags"] = [*cell.metadata.get("tags", ()), *self._removal_tags(cell)]
            cells.append(cell)
        return cells

    def _removal_tags(self, cell: NotebookNode) -> list[str]:
        excluded = {
            "code": self.exclude_code_cell,
            "markdown": self.exclude_markdown,
            "raw": self.exclude_raw,
        }
        is_source_removed = cell.metadata.get("transient", {}).get("remove_source", False)
        wanted = {
            "remove-cell": excluded[cell.cell_type]
            or (is_source_removed and "outputs" not in cell),
            "remove-input": self.exclude_input or is_source_removed,
            "remove-output": self.exclude_output,
        }
        return [tag for tag, is_wanted in wanted.items() if is_wanted]


class PDFExporter(_ReportExporter):
    export_from_notebook = "Report PDF"
    output_mimetype = "application/pdf"

    @default("file_extension")
    def _file_extension_default(self) -> str:
        return ".pdf"

    def from_notebook_node(  # type: ignore[override]  # a PDF is bytes, as in nbconvert's own
        self, nb: NotebookNode, resources: dict[str, Any] | None = None, **options: object
    ) -> tuple[bytes, dict[str, Any]]:
        return self._report(nb, resources, for_print=True)


class HTMLExporter(_ReportExporter):
    export_from_notebook = "Report HTML"
    output_mimetype = "text/html"

    @default("file_extension")
    def _file_extension_default(self) -> str:
        return ".html"

    def from_notebook_node(  # type: ignore[override]  # as nbconvert's own TemplateExporter does
        self, nb: NotebookNode, resources: dict[str, Any] | None = None, **options: object
    ) -> tuple[str, dict[str, Any]]:
        page, resources = self._report(nb, resources, for_print=False)
        return page.decode(), resources
