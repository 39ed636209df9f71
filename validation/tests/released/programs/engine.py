"""An exec: program: symplectic Euler for points on springs of rest length 0.

With an argument, it first saves the request in that file.
"""

import json
import sys
from pathlib import Path

request = sys.stdin.read()
if len(sys.argv) > 1:
    Path(sys.argv[1]).write_text(request, encoding="utf-8")
scene = json.loads(request)
bodies, springs = scene["bodies"], scene["springs"]
if scene["format"] != 1:
    sys.exit("this is not format 1")
if scene["kicks"] or any(b["inertia"] for b in bodies) or any(s["rest_length"] for s in springs):
    print("unsupported: only points on springs of rest length 0")
    sys.exit()


def advance(axis: int, h: float) -> None:
    forces = [body["force"][axis] + body["mass"] * scene["gravity"][axis] for body in bodies]
    for spring in springs:
        a, b = bodies[spring["body_a"]], bodies[spring["body_b"]]
        pull = spring["stiffness"] * (b["position"][axis] - a["position"][axis])
        pull += spring["damping"] * (b["velocity"][axis] - a["velocity"][axis])
        forces[spring["body_a"]] += pull
        forces[spring["body_b"]] -= pull
    for body, force in zip(bodies, forces):
        if body["kind"] == "dynamic":
            body["velocity"][axis] += h * force / body["mass"]
        body["position"][axis] += h * body["velocity"][axis]


print("# Comments are allowed, and the columns may come in any order.")
columns = scene["columns"][::-1]
print(",".join(columns))
for frame in range(scene["frames"] + 1):
    cells = {"t": frame * scene["dt"]}
    for body in bodies:
        for axis, letter in enumerate("xyz"):
            cells[f"{body['name']}.{letter}"] = body["position"][axis]
            cells[f"{body['name']}.v{letter}"] = body["velocity"][axis]
    print(",".join(repr(cells[column]) for column in columns))
    for _ in range(scene["substeps"]):
        for axis in range(3):
            advance(axis, scene["dt"] / scene["substeps"])
