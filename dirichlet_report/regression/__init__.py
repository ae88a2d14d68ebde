"""The regression check: do the notebooks still give the outputs that they store?"""
