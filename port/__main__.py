import sys

from port.cli import main

sys.exit(main())
