"""What a student takes home: scripts, a report and CSV files."""
