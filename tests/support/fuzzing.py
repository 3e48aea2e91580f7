"""`python -m support.fuzzing READER CASES FIRST STEP` feeds a reader mutated input.

A case's number is its seed, and its time and memory are capped. This prints a tally, and the first case to
end in each fault other than a refusal.
"""

import json
import random
import resource
import signal
import sys
import traceback
from collections import Counter

from scvmledger import Refused
from support.archives import seeded
from support.fuzzed_readers import READERS, require_named

CPU_SECONDS_A_CASE = 10
MEMORY = 2**30


class TooSlow(BaseException):
    pass


def too_slow(*_):
    raise TooSlow


def outcome(case):
    signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS_A_CASE)
    try:
        case()
    except Refused as refusal:
        require_named(refusal)
        return "refused"
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
    return "read"


def fuzz(name, numbers):
    with seeded(name):
        reader = READERS[name]()
    tally, faults = Counter(), {}
    for number in numbers:
        try:
            with seeded(number):
                tally[outcome(lambda number=number: reader.feed(random.Random(number), number))] += 1
        except (Exception, TooSlow) as error:
            frames = traceback.extract_tb(error.__traceback__)
            where = "".join(frames.format()[-4:])
            report = f"Case {number}: {ascii(reader.input)[:600]}\n{where}{ascii(error)[:400]}"
            faults.setdefault((type(error), frames[-1].filename, frames[-1].lineno), report)
    return {**tally, "faults": list(faults.values())}


if __name__ == "__main__":
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    signal.signal(signal.SIGPROF, too_slow)
    cases, first, step = map(int, sys.argv[2:])
    print(json.dumps(fuzz(sys.argv[1], range(first, first + cases * step, step))))
