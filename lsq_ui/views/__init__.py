"""What each step shows, as plain descriptions. Nothing here knows Dash."""
