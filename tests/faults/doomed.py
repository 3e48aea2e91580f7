"""`python doomed.py STEP ARGUMENTS...` is `scvm`, sent SIGKILL just before that step (-1 for none).

A step is an SQL statement, or giving a file a name or taking one away. Each is listed on standard error.
"""

import itertools
import json
import sys

from scvmledger.tools.cli import main
from support.writer import before_each_statement, die

if __name__ == "__main__":
    fatal, numbers = int(sys.argv.pop(1)), itertools.count()

    def step(text):
        print(json.dumps(text[:60]), file=sys.stderr, flush=True)
        if next(numbers) == fatal:
            die()

    sys.dont_write_bytecode = True  # which would add steps to some runs only
    sys.addaudithook(lambda event, _: event in ("os.link", "os.rename", "os.remove") and step(event))
    before_each_statement(step)
    main()
