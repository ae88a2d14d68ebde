"""Results in words, one module for each part of the report.

Each function returns Markdown that is true of the results it is given, whatever they are, or an
empty string where there is nothing to say.
"""
