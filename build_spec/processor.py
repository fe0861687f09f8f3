"""The processor that the shipped kernels are compiled for, as numba's environment variables."""

import platform

_X86 = platform.machine().lower() in ("x86_64", "amd64")

TARGET = {
    # NumPy itself needs x86-64-v2, so every computer that can run TourCast has it.
    "NUMBA_CPU_NAME": "x86-64-v2" if _X86 else "generic",
    # Without this, numba would add the features of the computer at hand.
    "NUMBA_CPU_FEATURES": "",
}
