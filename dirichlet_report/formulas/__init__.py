"""TeX strings in, drawings out."""
