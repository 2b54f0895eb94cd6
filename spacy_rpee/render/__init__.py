"""Events as one self-contained HTML page.

The attribute `spacy_rpee.render` is the function, so reach these modules with `from ... import`.
"""

from .page import Page, render

__all__ = ["Page", "render"]
