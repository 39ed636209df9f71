"""Usage: outside_test.py BUILD [TEST...]

Outside engines with a manifest, through the program as a user runs it.
"""

import csv
import json
import shlex
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from statistics import median
from typing import Any

import jsonschema
from mirror import turned

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[2]
BUILD = Path(sys.argv[1]).resolve()
HOOKE = BUILD / "validation/cli/hooke"
EXAMPLE = BUILD / "examples/engine/engine.toml"
SPRING = ROOT / "examples/spring.toml"
SCHEMA = json.loads((ROOT / "docs/reference/request.schema.json").read_text(encoding="utf-8"))

ALL = '["springs", "joints", "contact", "deformables", "loads"]'
MIRROR = f"""name = "mirror"
command = {json.dumps(shlex.join([sys.executable, "-B", str(HERE / "mirror.py"), str(HOOKE)]))}
features = {ALL}
reports = ["reactions", "contact-forces"]
precision = "double"
deterministic = true
"""
Q16 = f"""name = "q16"
command = {json.dumps(shlex.quote(str(BUILD / "validation/tests/outside/q16_engine")))}
features = ["springs"]
precision = "Q16.16"
[settings]
rounding = "down"
stiffness_scale = 1.0
gyroscopic = true
velocity_from_positions = false
"""
STONE = '[solver]\ndt = 1\nduration = 1\n[[body]]\nname = "a"\nmass = 1\n'
STILL = "t,a.x,a.y,a.z,a.vx,a.vy,a.vz\n0,0,0,0,0,0,0\n1,0,0,0,0,0,0\n"
CANNED = 'name = "mine"\ncommand = "cat >request.json; cat reply"\n'


def rows_of(text: str) -> list[dict[str, str]]:
    return list(csv.DictReader(text.splitlines()))


class Case(unittest.TestCase):
    maxDiff = None

    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        for name, text in [("mirror.toml", MIRROR), ("q16.toml", Q16), ("stone.toml", STONE)]:
            self.write(name, text)
        self.write("reply", STILL)

    def write(self, name: str, text: str) -> None:
        (self.folder / name).parent.mkdir(exist_ok=True)
        (self.folder / name).write_text(text, encoding="utf-8")

    def read_json(self, name: str) -> Any:
        return json.loads((self.folder / name).read_text(encoding="utf-8"))

    def hooke(self, words: str, status: int | None = 0) -> subprocess.CompletedProcess[str]:
        command = [str(HOOKE), *shlex.split(words)]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, check=False)
        if status is not None:
            self.assertEqual(done.returncode, status, done.stdout[-2000:] + done.stderr)
        return done

    def refusal(self, words: str) -> str:
        done = self.hooke(words, None)
        self.assertIn(done.returncode, (1, 2, 3), done.stderr)
        return done.stderr

    def validate(self, words: str) -> tuple[str, dict[str, str]]:
        """The verdict, and the status of each check."""
        self.assertIn(self.hooke(f"validate {words} --out report", None).returncode, (0, 1))
        results = self.read_json("report/results.json")
        return results["verdict"], {check["id"]: check["status"] for check in results["checks"]}


class Requests(Case):
    def test_the_manuals_first_adapter_conforms_in_free_flight(self) -> None:
        page = (ROOT / "docs/reference/protocol.md").read_text(encoding="utf-8")
        for name, language in [("mine.toml", "toml"), ("mine.py", "python")]:
            self.write(name, page.split(f"```{language}\n")[1].split("```")[0])
        _, statuses = self.validate("--solver mine.toml --filter conformance/flight/fall")
        self.assertIn("pass", statuses.values())
        self.assertNotIn("fail", statuses.values())

    def request_for(self, scene: Path) -> Any:
        self.write("any.toml", f"{CANNED}features = {ALL}\n[settings]\nx = 1\n")
        self.write("reply", "unsupported: only looking\n")
        self.assertIn("only looking", self.refusal(f"simulate '{scene}' --solver any.toml"))
        return self.read_json("request.json")

    def test_requests_fit_the_schema_and_have_no_other_keys(self) -> None:
        def closed(schema: Any) -> Any:
            if isinstance(schema, list):
                return [closed(item) for item in schema]
            if not isinstance(schema, dict):
                return schema
            extra = {"additionalProperties": False} if "required" in schema else {}
            return {key: closed(value) for key, value in schema.items()} | extra

        jsonschema.Draft202012Validator.check_schema(SCHEMA)
        validator = jsonschema.Draft202012Validator(closed(SCHEMA))
        examples = ["spring", "door", "wiper", "cantilever", "cone", "mechanisms/andrews"]
        scenes = [ROOT / f"examples/{name}.toml" for name in examples]
        for scene in [*scenes, HERE / "machine.toml", HERE / "heap.toml"]:
            with self.subTest(scene.name):
                request = self.request_for(scene)
                validator.validate(request)
        del request["joints"][0]["frame_b"]
        self.assertFalse(jsonschema.Draft202012Validator(SCHEMA).is_valid(request))

    def test_a_request_says_all_that_its_scene_does(self) -> None:
        for scene in (HERE / "machine.toml", HERE / "heap.toml"):
            own = rows_of(self.hooke(f"simulate '{scene}' --solver double").stdout)
            mirrored = rows_of(self.hooke(f"simulate '{scene}' --solver mirror.toml").stdout)
            self.assertEqual(list(own[0]), list(mirrored[0]))
            # An engine's spring force is the force law's, and not its impulse.
            for column in own[0].keys() - {"tie.force"}:
                with self.subTest(column):
                    wanted = [float(row[column]) for row in own]
                    off = max(abs(x - float(row[column])) for x, row in zip(wanted, mirrored))
                    self.assertLess(off, 1e-7 * (1 + max(abs(x) for x in wanted)))
            if "axle.angle" in own[0]:
                self.assertLess(float(mirrored[-1]["axle.angle"]), -13)

    def test_a_joints_frames_coincide_and_hold_its_axes(self) -> None:
        request = self.request_for(HERE / "machine.toml")
        x, y = [1.0, 0, 0], [0.0, 1, 0]
        for joint in request["joints"]:
            a, b = (request["bodies"][joint[end]]["orientation"] for end in ("body_a", "body_b"))
            frame_a, frame_b = joint["frame_a"], joint["frame_b"]
            pairs = [(turned(a, turned(frame_a, v)), turned(b, turned(frame_b, v))) for v in (x, y)]
            pairs.append((turned(frame_a, x), joint["axis_a"]))
            pairs.append((turned(frame_b, y if joint["kind"] == "universal" else x), joint["axis_b"]))
            for first, second in pairs:
                self.assertLess(max(abs(p - q) for p, q in zip(first, second)), 1e-14, joint)

    def test_pairs_masses_and_pins_are_resolved(self) -> None:
        request = self.request_for(HERE / "heap.toml")
        contact, (jelly,) = request["contact"], request["deformables"]
        floor, (ball, crate) = request["colliders"][0], request["bodies"][1:3]

        def pair(a: Any, b: Any) -> list[float]:
            return [contact[key][a["material"]][b["material"]] for key in ("friction", "restitution")]

        self.assertEqual(pair(floor, ball), [0.5, 0.5])
        self.assertEqual(pair(crate, floor), [0.25, 0])
        self.assertEqual(pair(crate, crate), [0, 0])
        self.assertEqual(pair(ball, jelly), [0.4, 0])
        self.assertEqual(
            [" ".join(f"{p['kind']}{p['index']}" for p in each) for each in contact["ignore"]],
            ["collider0 body3", "body2 body3", "body2 deformable0"],
        )
        # Of 6 kg, each corner tetrahedron has a sixth and the central one a third.
        self.assertEqual(sorted(jelly["masses"]), [0.25] * 4 + [1.25] * 4)
        self.assertEqual(jelly["pins"][0]["particles"], [0, 2, 4, 6])
        self.assertEqual(jelly["pins"][0]["anchors"][0], [0.15, -0.01, -0.1])
        self.assertEqual(jelly["velocities"][:2], [[0, 0, 1], [0, 0, 0]])
        self.assertAlmostEqual(sum(jelly["loads"][0]["shares"]), 1, 14)
        self.assertEqual(len(jelly["loads"][0]["triangles"]), 2)


class Manifests(Case):
    def test_mistakes_are_named_with_their_line(self) -> None:
        for line, cause in [
            ('features = ["spring"]', "unknown name 'spring'; did you mean 'springs'?"),
            ('features = "springs"', "expected a list"),
            ('feature = ["springs"]', "unknown key 'feature' in a manifest; did you mean 'features'?"),
            ('features = ["ball", "limits"]', "'limits' means nothing without 'hinge' or 'slider'"),
            ('features = ["planes", "friction"]', "'friction' means nothing without 'spheres'"),
            ('features = ["pins"]', "'pins' means nothing without 'tetrahedra'"),
            ('settings = { precision = "double" }', "it must stand above [settings]"),
            ('reports = ["forces"]', "reports: unknown name 'forces'"),
            ('precision = "half"', "a fixed-point format such as"),
            ('precision = "Q16.16x"', "a fixed-point format such as"),
            ('precision = "Q16.2"', "8 to 128 fractional bits"),
            ("deterministic = 1", "expected true or false"),
            ('watch = ["gone"]', "no file or folder 'gone'"),
            ("settings = { list = [1] }", "a setting is a number, a string, true or false"),
            ("settings = { x = nan }", "x: "),
            ('settings = { "a=b" = 1 }', "the key 'a=b' must be"),
        ]:
            with self.subTest(line):
                self.write("e.toml", CANNED + line)
                said = self.hooke("simulate stone.toml --solver e.toml", 2).stderr
                self.assertIn("e.toml:3: ", said)
                self.assertIn(cause, said)
        self.write("e.toml", 'name = "mine"')
        self.assertIn("needs 'command'", self.refusal("simulate stone.toml --solver e.toml"))
        self.assertIn("this is a scene", self.refusal("simulate stone.toml --solver stone.toml"))
        self.assertIn("none.toml", self.refusal("simulate stone.toml --solver none.toml"))
        self.assertIn("name ends in .toml", self.refusal("simulate stone.toml --solver ./engine"))

    def test_a_command_that_cannot_start_draws_advice(self) -> None:
        self.write("my engine", "#!/bin/sh\ncat reply")
        for command, status in [("./my engine", 127), ("'./my engine'", 126)]:
            self.write("e.toml", f'name = "mine"\ncommand = "{command}"')
            said = self.refusal("simulate stone.toml --solver e.toml")
            self.assertRegex(said, f"status {status}.*must be executable.*with quotes")
        (self.folder / "my engine").chmod(0o755)
        self.hooke("simulate stone.toml --solver e.toml")

    def test_an_undeclared_feature_is_refused_before_the_program_starts(self) -> None:
        for features, scene, missing in [
            ("", SPRING, "springs"),
            ('"springs", "loads"', HERE / "machine.toml", "joints"),
            ('"springs", "loads", "hinge"', HERE / "machine.toml", "motors"),
            ('"springs", "loads", "hinge", "motors"', HERE / "machine.toml", "sliders"),
            ('"springs", "joints", "forces"', HERE / "machine.toml", "bodies that a curve shifts"),
            ('"joints", "deformables"', HERE / "heap.toml", "[contact]"),
            ('"ball", "contact", "tetrahedra"', HERE / "heap.toml", "stiffness damping"),
            (ALL[1:-1], ROOT / "examples/bouncing-ball.toml", "rows"),
        ]:
            self.write("e.toml", f"{CANNED}features = [{features}]")
            self.assertIn(
                f"the manifest of mine does not cover a scene with {missing}",
                self.refusal(f"simulate '{scene}' --solver e.toml"),
            )
        self.assertFalse((self.folder / "request.json").exists())

    def test_it_runs_in_its_own_folder_with_the_settings_given(self) -> None:
        self.write("it's here/e.toml", CANNED + '[settings]\nn = 4\nx = 0.5\ns = "a"\non = true')
        self.write("it's here/reply", STILL)
        run = 'simulate stone.toml --solver "it\'s here/e.toml'
        said = self.hooke(run + ':n=8:x=1/4:on=false"').stderr
        self.assertIn("n = 8, on = false, s = a, x = 0.25", said)
        settings = self.read_json("it's here/request.json")["settings"]
        self.assertEqual(json.dumps(settings), '{"n": 8, "x": 0.25, "s": "a", "on": false}')
        self.assertIn("n: expected a whole number", self.refusal(run + ':n=0.5"'))
        self.assertIn("mine has no setting 'nn'", self.refusal(run + ':nn=1"'))
        self.assertIn("no settings of its own", self.refusal("simulate stone.toml --solver fixed:n=1"))

    def test_compare_takes_one_engine_with_two_settings(self) -> None:
        solvers = "--solver q16.toml --solver q16.toml:rounding=nearest"
        said = self.hooke(f"compare '{SPRING}' {solvers} --out report").stdout
        self.assertIn(" q16:rounding=nearest", said)

    def test_a_number_that_its_precision_cannot_hold_is_unsupported(self) -> None:
        for change, cause in [("mass = 40000", "mass = 40000"), ("mass = 1e-5", "or its reciprocal")]:
            self.write("s.toml", STONE.replace("mass = 1", change))
            self.assertIn(cause, self.refusal("simulate s.toml --solver q16.toml"))
        said = self.refusal("simulate stone.toml --solver q16.toml --substeps 100000")
        self.assertIn("too short for Q16.16", said)


class Replies(Case):
    def test_remarks_are_read_in_format_2_alone(self) -> None:
        self.write("e.toml", CANNED + "[settings]\nn = 4")
        remarks = "# version: 2.1\n# setting: n = 5\n# warning: no drag\n"
        self.write("reply", remarks + STILL)
        said = self.hooke("simulate stone.toml --solver e.toml").stderr
        self.assertIn("version 2.1; n = 5", said)
        self.assertIn("mine: no drag", said)
        self.write("reply", STILL + "# limit: speed is capped at 20 m/s\n")
        self.assertIn(
            "mine reached a limit of its own: speed is capped at 20 m/s",
            self.refusal("simulate stone.toml --solver e.toml"),
        )
        self.hooke("simulate stone.toml --solver 'exec:cat reply'")

    def test_seconds_that_are_no_time_fail_the_run(self) -> None:
        self.write("e.toml", CANNED)
        for text in ["-1", "nan", "1e10", "1 s", ""]:
            self.write("reply", f"# seconds: {text}\n{STILL}")
            self.assertIn("from 0 to 1e9", self.refusal("simulate stone.toml --solver e.toml"))

    def test_forces_that_it_does_not_report_are_not_made_up(self) -> None:
        self.write("e.toml", CANNED + 'features = ["ball"]')
        joint = '[[joint]]\nname = "j"\nkind = "ball"\nbody_a = "world"\nbody_b = "a"\n'
        expect = '[[expect]]\ncolumn = "j.fy"\ntime = 1\nvalue = 0\nwithin = 1\n'
        self.write("s.toml", STONE + joint + expect)
        self.assertNotIn("j.fy", self.hooke("simulate s.toml --solver e.toml").stdout)
        verdict, checks = self.validate("s.toml --solver e.toml")
        self.assertEqual((verdict, checks["scene/s/expect-1"]), ("warn", "unsupported"))
        self.hooke("sweep s.toml --solver e.toml --vary solver.substeps=1 --out s", None)
        (row,) = rows_of((self.folder / "s/sweep.csv").read_text(encoding="utf-8"))
        self.assertEqual((row["expect_1_value"], row["expect_1_held"]), ("", ""))
        self.write("e.toml", CANNED + 'features = ["ball"]\nreports = ["reactions"]')
        self.assertIn("no column 'j.fx'", self.refusal("simulate s.toml --solver e.toml"))

    def test_an_engine_is_held_to_its_word_on_determinism(self) -> None:
        self.write("reply", STILL.removesuffix("0\n"))
        manifest = 'name = "mine"\ncommand = "cat reply; echo $$e-30"\n'
        for word, status in [("true", "fail"), ("false", "info")]:
            self.write("e.toml", f"{manifest}deterministic = {word}")
            checks = self.validate("stone.toml --solver e.toml")[1]
            self.assertEqual(checks["scene/stone/repeatability"], status)


class Sweeps(Case):
    def test_settings_are_varied(self) -> None:
        sweep = f"sweep '{SPRING}' --solver q16.toml --out s --vary settings."
        self.hooke(sweep + "stiffness_scale=1,2")
        right, wrong = rows_of((self.folder / "s/sweep.csv").read_text(encoding="utf-8"))
        self.assertEqual(wrong["settings.stiffness_scale"], "2")
        self.assertGreater(float(wrong["error"]), 10 * float(right["error"]))
        self.assertIn("did you mean 'rounding'", self.refusal(sweep + "roundng=up"))
        self.assertIn("expected true or false", self.refusal(sweep + "gyroscopic=true,2"))

    def test_a_changed_engine_voids_saved_points(self) -> None:
        manifest = CANNED + 'watch = ["reply", "lib"]\n[settings]\nn = 4\n'
        sweep = "sweep stone.toml --solver e.toml --vary solver.substeps=1,2 --out s"
        files = {"e.toml": manifest, "reply": STILL, "lib/a": "1"}
        for name, text in files.items():
            self.write(name, text)
        self.hooke(sweep)
        for name, text in [
            ("e.toml", manifest.replace("4", "5")),
            ("e.toml", manifest.replace("cat reply", "cat  reply")),
            ("reply", STILL + "\n"),
            ("lib/a", "2"),
        ]:
            self.write(name, text)
            self.assertIn("manifest or watched files have changed", self.refusal(sweep))
            self.write(name, files[name])
        self.write("e.toml", "# a comment\n" + manifest)
        self.assertIn("2 of 2 points are done", self.hooke(sweep).stderr)

    def test_the_program_is_watched_unless_the_manifest_says_what_is(self) -> None:
        for out, watch, said in [("a", "", "have changed"), ("b", "watch = []", "1 of 1 point ")]:
            self.write("e.toml", f'name = "mine"\ncommand = "\'./my engine\' -x"\n{watch}')
            sweep = f"sweep stone.toml --solver e.toml --vary solver.substeps=1 --out {out}"
            self.write("my engine", "#!/bin/sh\ncat reply")
            (self.folder / "my engine").chmod(0o755)
            self.hooke(sweep)
            self.write("my engine", "#!/bin/sh\ncat ./reply")
            self.assertIn(said, self.hooke(sweep, None).stderr)


class Verdicts(Case):
    """On a user's scene the example engine passes, and fails once `sed` has altered its request."""

    def right_passes_and_wrong_fails(self, scene: str, edit: str) -> None:
        self.write("s.toml", scene)
        command = f"sed '{edit}' | {shlex.quote(str(EXAMPLE.with_name('engine')))}"
        manifest = f'name = "wrong"\nfeatures = {ALL}\nprecision = "double"\n'
        self.write("wrong.toml", f"{manifest}command = {json.dumps(command)}")
        checks = self.validate(f"s.toml --solver '{EXAMPLE}'")[1]
        self.assertEqual(set(checks.values()), {"pass", "info"}, checks)
        self.assertEqual(checks["scene/s/convergence-order"], "pass")
        verdict, checks = self.validate("s.toml --solver wrong.toml")
        self.assertEqual((verdict, checks.get("scene/s/convergence-order")), ("fail", "fail"), checks)

    def test_joints(self) -> None:
        self.right_passes_and_wrong_fails(
            """solver = { duration = 0.5, substeps = 32, gravity = [0, -9.81, 0] }
            body = [{ name = "bob", mass = 1, radius = 0.1, position = [1, 0, 0] }]
            joint = [{ kind = "hinge", body_a = "world", body_b = "bob", axis = [0, 0, 1] }]""",
            "s/-9[.]81/-9.9/",
        )

    def test_contact(self) -> None:
        self.right_passes_and_wrong_fails(
            """solver = { duration = 0.25, substeps = 32, gravity = [0, -9.81, 0] }
            contact = {}
            collider = [{ shape = "plane", normal = [0, 1, 0], friction = 0.3 }]
            [[body]]
            name = "ball"
            mass = 1
            radius = 0.1
            position = [0, 0.1, 0]
            velocity = [3, 0, 0]""",
            "s/0[.]3\\b/0.6/g",
        )

    def test_deformables(self) -> None:
        self.right_passes_and_wrong_fails(
            """solver = { duration = 0.2, substeps = 64, gravity = [0, -1, 0] }
            [[deformable]]
            name = "jelly"
            box = [1, 1, 1]
            density = 1000
            youngs_modulus = 1e5
            stiffness_damping = 0.01
            pin = [{ min = [-1, 0.4, -1], max = [1, 1, 1] }]""",
            's/modulus":100000/modulus":120000/',
        )


class Example(Case):
    """The example engine works from a request alone, so this also holds the request's meaning."""

    def test_every_column_tends_to_the_exact_one(self) -> None:
        for scene in (HERE / "machine.toml", HERE / "held.toml", HERE / "../engine_scenes/slope.toml"):
            exact = self.columns(scene, "double --method radau --substeps 128")
            coarse, fine = (self.columns(scene, f"'{EXAMPLE}' --substeps {n}") for n in (16, 128))
            self.assertEqual(list(fine), list(exact))
            for name, wanted in exact.items():
                before, after = (
                    median(abs(a - b) for a, b in zip(run[name], wanted)) for run in (coarse, fine)
                )
                # Order 1 gives an eighth, unless the gap is already under 0.1% of the column.
                with self.subTest(f"{scene.name}: {name}"):
                    self.assertLess(after, max(before / 2, 1e-3 * max(abs(x) for x in wanted), 1e-9))

    def columns(self, scene: Path, solver: str) -> dict[str, list[float]]:
        rows = rows_of(self.hooke(f"simulate '{scene}' --solver {solver}").stdout)
        return {name: [float(row[name]) for row in rows] for name in rows[0]}


class FixedPoint(Case):
    def test_a_correct_engine_fails_nothing_however_it_rounds(self) -> None:
        for settings in ["", ":rounding=nearest", ":rounding=zero", ":velocity_from_positions=true"]:
            with self.subTest(settings):
                # The first takes every case that an engine is given.
                some = ("conformance", "any-solver/critical", "any-solver/turned-anchors")
                cases = " ".join(f"--filter {name}" for name in some if settings)
                verdict, statuses = self.validate(f"--solver q16.toml{settings} {cases}")
                self.assertEqual([name for name in statuses if statuses[name] == "fail"], [])
                # Rounding towards zero leaves one reading unsettled, which warns.
                self.assertIn(verdict, ("pass", "warn") if "zero" in settings else ("pass",))
                passed = {name.split("/")[0] for name in statuses if statuses[name] == "pass"}
                self.assertLessEqual({"conformance", "any-solver"}, passed)

    def test_a_wrong_one_fails_and_is_told_why(self) -> None:
        for fault, said in [("stiffness_scale=1.05", "stiff"), ("gyroscopic=false", "gyroscopic")]:
            with self.subTest(fault):
                verdict = self.validate(f"--solver q16.toml:{fault} --filter conformance")[0]
                (cause,) = self.read_json("report/results.json")["causes"]
                self.assertEqual((verdict, cause["kind"]), ("fail", "bug"))
                self.assertIn(said, cause["sentence"])
        self.assertEqual(self.validate(f"'{SPRING}' --solver q16.toml:stiffness_scale=1.1")[0], "fail")


if __name__ == "__main__":
    unittest.main(argv=[sys.argv[0], *sys.argv[2:]])
