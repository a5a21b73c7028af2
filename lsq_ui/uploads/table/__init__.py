"""A table that the user types in or corrects.

`changes` and `pasting` make one revision from another, `revisions` stores them, `revised` lays one over its
original table with the help of `cells`, and `saved` is the file that holds it all.
"""
