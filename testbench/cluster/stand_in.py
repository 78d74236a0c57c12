#!/usr/bin/env python3
"""hdlgen on a node whose GPU and card are names only: records the call, then makes it with the model as its engine."""

import json
import os
import sys
from pathlib import Path

arguments = sys.argv[1:]
with Path("calls.jsonl").open("a") as calls:
    print(json.dumps({"job": os.environ["SLURM_JOB_ID"], "line": " ".join(arguments)}), file=calls)
if "--device" in arguments:
    at = arguments.index("--device")
    del arguments[at : at + 2]
if "--engine" in arguments:
    arguments[arguments.index("--engine") + 1] = "model"
os.execv(os.environ["HDLGEN"], ["hdlgen", *arguments])
