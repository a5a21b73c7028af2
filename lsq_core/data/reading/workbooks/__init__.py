"""Cuts a workbook into cells. Each format gives its sheets in the form that `sheet` describes."""
