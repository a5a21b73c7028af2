"""The numbers behind Least Squares Explorer."""
