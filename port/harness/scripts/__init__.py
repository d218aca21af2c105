"""Check a whole script against its R original: its variables, its plots and its tables.

`checking` leads. R's side runs in session/script.py. Python's runs in a process of its own, which
`process` starts and in which `child` works. `comparing` holds what the two left against each other.
"""
