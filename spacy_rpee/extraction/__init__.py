"""From users' files, through a pipeline, to records and tables."""

from .inputs import Inputs
from .report import Report
from .running import run_pipeline
from .sources import Document, InputOptions

__all__ = ["Document", "InputOptions", "Inputs", "Report", "run_pipeline"]
