"""The parts of a problem: models, parameters and losses."""
