"""The Dash application. It shows what `lsq_core` computes; `docs/architecture.md` is the map."""
