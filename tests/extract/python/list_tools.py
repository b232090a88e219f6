"""Print what a fixture's framework makes of its tools: python list_tools.py FIXTURE"""

import json
import runpy
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent / "fixtures"))
for tool in runpy.run_path(sys.argv[1])["listed"]():
    print(json.dumps(tool))
