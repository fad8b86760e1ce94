"""`python -m radzoo`, which is how torchrun starts a run."""

import sys

from radzoo.cli.main import main

sys.exit(main())
