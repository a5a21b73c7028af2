"""The scripts of Fit my data: what each part of one needs to know."""
