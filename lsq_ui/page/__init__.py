"""The Dash page: its layout, components and callbacks."""
