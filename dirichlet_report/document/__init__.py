"""Cells -> one tree of HTML elements.

merge        the steps in order; hands the document to a writer
cells        one cell, by way of markdown, outputs, listings and printed
fragments    what each piece of HTML then needs: formulas, pictures, hiding, home
arrange      the title page, the summary and the references; captions and links
tree, markup, styles    elements, their HTML and their CSS
"""
