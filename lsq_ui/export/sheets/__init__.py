"""The CSV files."""

from lsq_ui.export.sheets.results import cells, coefficients
from lsq_ui.export.sheets.rows import DATA_FILE, WHY_UNFITTED, data
from lsq_ui.export.sheets.writing import as_text

__all__ = ["DATA_FILE", "WHY_UNFITTED", "as_text", "cells", "coefficients", "data"]
