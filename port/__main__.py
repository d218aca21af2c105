"""`python -m port` is the `lsqport` command."""

import sys

from port.cli import main

sys.exit(main())
