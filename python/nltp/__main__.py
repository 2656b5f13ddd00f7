"""`python -m nltp` is the `nltp` command."""

import sys

from .command import main

sys.exit(main())
