"""The code that runs beside a port, in the port's own interpreter.

It must run on Python 3.10 with nothing installed. So it imports a library only once the port has
loaded it, and it imports the rest of the harness by relative names, since `start.py` loads it
under a name that no project's own `port` can hide.
"""
