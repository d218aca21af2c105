"""Small changes to one line of a Python port, and a safe place in which to try them.

`confusions` lists what porters mix up, `proposals` turns that into edits of a statement, and
`sandbox` runs edited code where it can harm nothing. None of this knows of R.
"""
