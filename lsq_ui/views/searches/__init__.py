"""The grid search and the optimizers’ runs that a scene asks for, shared by steps and exports."""
