"""Install Claimdesk in this folder, and open it: python run.py

Any Python can read this file, even Python 2, so that one that is too old can say so.
"""

import os
import sys

if __name__ == "__main__":
    if sys.version_info < (3, 11):
        sys.stderr.write(
            "This is Python " + sys.version.split()[0] + ", and Claimdesk needs 3.11 to 3.14.\n"
            "Get one from https://www.python.org/downloads/ and run this again with it,\n"
            "for example: python3.13 run.py, py -3.13 run.py, or make run PYTHON=python3.13\n"
        )
        sys.exit(2)

    from pathlib import Path

    checkout = Path(__file__).resolve().parent
    sys.path.insert(0, os.fspath(checkout / "core"))

    from claimdesk.installing.launcher import main

    sys.exit(main(checkout, sys.argv[1:]))
