"""What people read: numbers, equations and HTML."""
