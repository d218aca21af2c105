"""Small changes to one line of a Python port.

`confusions` lists what porters mix up, and `proposals` turns that into edits of a statement.
None of this knows of R.
"""
