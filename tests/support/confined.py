"""`python -m support.confined BYTES ARGUMENTS...` is `scvm` with a cap on file size (-1 for none).

Run as root, it first gives up every capability, so that files' permissions bind it as they bind anyone.
"""

import ctypes
import os
import resource
import sys

from scvmledger.tools.cli import main

_CAPABILITIES_VERSION = 0x20080522

if __name__ == "__main__":
    sys.dont_write_bytecode = True  # a capped process would leave it cut short
    if (room := int(sys.argv.pop(1))) >= 0:
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))
    if os.geteuid() == 0:
        header, nothing = (ctypes.c_uint32 * 2)(_CAPABILITIES_VERSION, 0), (ctypes.c_uint32 * 6)()
        assert ctypes.CDLL(None).capset(header, nothing) == 0
    main()
