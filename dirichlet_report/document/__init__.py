"""Cells -> one tree of HTML elements.

- `cells` renders one cell, by way of `markdown`, `forms` (of a result), `printed` and `listings`.
- `fragments` finishes each piece of it: the home folder, formulas, hiding and pictures.
- `arrange` orders the cells, with `captions` and `links`.
- `tree`, `markup` and `styles` are the elements, their HTML and their CSS.
"""
