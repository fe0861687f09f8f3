"""Opens TourCast's window, or runs a command when given one."""

import multiprocessing
import sys

from tourcast_gui.launch import main

if __name__ == "__main__":
    multiprocessing.freeze_support()
    sys.exit(main())
