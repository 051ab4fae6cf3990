"""The entry point of `python -m bot`."""

import sys

from bot.cli.entry_point import main

sys.exit(main())
