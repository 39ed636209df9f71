"""report.html in Chromium: by mouse and by keyboard, without scripts, and on paper."""

import json
import re
import sys
from typing import Any
from xml.etree import ElementTree

from chromium import PROGRAM, Chromium
from folder import EXAMPLES, HOSTILE, InFolder, main

PENDULUM = EXAMPLES / "scoreboard/double-pendulum.toml"
SKIPPED = 77  # as Meson knows it

# Explicit forces blow up on it, at one substep.
STIFF = """
solver = { duration = 1, substeps = 1, gravity = [0, 0, -9.81] }
body = [{ name = "bob", mass = 0.1, radius = 0.04, position = [0.3, 0, 0] }]
spring = [{ body_a = "world", body_b = "bob", rest_length = 0.3, stiffness = 2500 }]
"""

# It starts so nearly upright that even the exact solution soon loses track of it.
UNSTABLE = """
solver = { duration = 4, gravity = [0, -9.81, 0] }
body = [{ name = "bob", mass = 1, position = [1e-20, 0.01, 0] }]
joint = [{ kind = "distance", body_a = "world", body_b = "bob", point = [0, 0, 0], point_b = [1e-20, 0.01, 0] }]
"""

EVERY_SHAPE = """
solver = { duration = 0.1, gravity = [0, -9.81, 0] }
body = [{ name = "box", mass = 1, box = [0.2, 0.1, 0.1], position = [0.5, 1, 0] },
        { name = "pill", mass = 1, capsule = { radius = 0.05, length = 0.2 }, position = [1, 1, 0] },
        { name = "point", mass = 1, position = [-0.5, 1, 0] }]
joint = [{ kind = "hinge", body_a = "world", body_b = "box", point = [0, 1, 0], axis = [0, 0, 1] }]
spring = [{ body_a = "box", body_b = "pill", rest_length = 0.4, stiffness = 10 }]
collider = [{ shape = "plane", normal = [0, 1, 0] }, { shape = "box", size = [0.2, 0.2, 0.2] }]
deformable = [{ name = "jelly", box = [0.2, 0.2, 0.2], cells = [1, 1, 1], density = 1000, position = [0, 0.5, 0] }]
"""

# The pin has no shape, and is inside the block. Only the pin has an error.
HIDDEN = """
solver = { duration = 0.2, substeps = 1 }
body = [{ name = "block", mass = 1, box = [1, 1, 1] },
        { name = "spare", mass = 1, inertia = [0.01, 0.01, 0.01], position = [1, 0, 0] },
        { name = "pin", mass = 1, inertia = [0.001, 0.001, 0.001], position = [0.1, 0, 0] }]
spring = [{ body_a = "world", body_b = "pin", rest_length = 0.05, stiffness = 100 }]
"""

# Its weight and its spring balance.
STILL = """
solver = { duration = 0.5, gravity = [0, -10, 0] }
body = [{ name = "bob", mass = 1, position = [0, -0.2, 0] }]
spring = [{ body_a = "world", body_b = "bob", rest_length = 0.1, stiffness = 100 }]
"""

BLOCK = """
solver = { duration = 0.2, gravity = [0, -9.81, 0] }
contact = {}
body = [{ name = "block", mass = 1, box = [0.2, 0.2, 0.2], position = [0, 0.1, 0] }]
collider = [{ shape = "plane", normal = [0, 1, 0] }]
"""

# Its least radius of gyration is 0.1 m.
TUMBLING = """
solver = { duration = 0.2, substeps = 1 }
body = [{ name = "top", mass = 1, inertia = [0.01, 0.02, 0.025], angular_velocity = [5, 5, 5] }]
"""


class Page(InFolder):
    browser: Chromium

    @classmethod
    def setUpClass(cls) -> None:
        cls.browser = Chromium()
        cls.addClassCleanup(cls.browser.close)

    def tearDown(self) -> None:
        complaints, self.browser.complaints = self.browser.complaints, []
        self.assertEqual(complaints, [])

    def open(self, **how: Any) -> None:
        page = self.folder / "hooke-report/report.html"
        self.assertLess(page.stat().st_size, 3_000_000)
        self.browser.open(page, **how)

    def text(self, selector: str) -> str:
        return "|".join(self.browser.value(f"shown('{selector}').map((part) => part.innerText)"))

    def count(self, selector: str) -> int:
        return int(self.browser.value(f"shown('{selector}').length"))

    def picture(self, selector: str = ".stage svg") -> str:
        return str(self.browser.value(f"one('{selector}').innerHTML"))

    def tab_to(self, selector: str) -> None:
        for _ in range(40):
            self.browser.press("Tab")
            if self.browser.value(f"document.activeElement.matches('{selector}')"):
                return
        self.fail(f"Tab does not reach {selector}")

    def assert_worst_is_the_verdicts(self, said: str) -> None:
        found = re.search(r"(?:within 1%:|at worst,) (.* m off) at (t = \S+ s)", said)
        assert found, said
        self.assertEqual(self.text(".off"), found[1].replace("an estimated ", ""))
        self.assertAlmostEqual(float(self.text("[name=clock]").split()[2]) / float(found[2].split()[2]), 1, delta=5e-4)
        self.assertIn(f"{found[1]} at {found[2]}", self.text(".remarks"))

    def test_the_first_screen_fits_a_phone_and_names_stay_text(self) -> None:
        name = HOSTILE.replace("/", "")
        scenes = self.write(name + ".toml", STIFF), self.write("shapes.toml", EVERY_SHAPE)
        self.hooke("validate", *scenes, "--tolerance", "1e-9", status=1)
        self.open(width=360, height=700)
        value = self.browser.value
        self.assertEqual(self.text(".verdict strong"), "FAIL")
        self.assertLess(value("one('.answer .fail').getBoundingClientRect().top"), 600)
        value("all('details').forEach((part) => part.open = true)")
        self.assertLessEqual(value("document.documentElement.scrollWidth"), 360)
        self.assertEqual(value("all('img, link, iframe, script[src]').length"), 0)
        self.assertEqual(value("all('a').filter((a) => !document.getElementById(a.hash.slice(1))).length"), 0)
        self.assertIn(name[:-2] + r"\xE2\x80\xAE\x1B", self.text(".replay h3"))
        self.assertGreaterEqual(value("all('.case path.line').filter((path) => path.getBBox().width > 400).length"), 3)
        self.assertGreater(value("one('.solid').getBBox().height"), 200)
        self.assertEqual(self.count(".replay.live"), 2)
        self.assertEqual(len(ElementTree.parse(self.folder / "hooke-report/junit.xml").findall(".//failure")), 2)
        self.assertEqual(value("getComputedStyle(document.body).backgroundColor"), "rgb(255, 255, 255)")
        self.open(dark=True)
        self.assertEqual(value("getComputedStyle(document.body).backgroundColor"), "rgb(18, 22, 29)")

    def test_the_script_draws_every_shape_as_the_stills_do(self) -> None:
        self.hooke("validate", self.write("shapes.toml", EVERY_SHAPE))
        self.open()
        for drawn in (".run .face", ".skin", ".ball", ".joint", ".ghost .face", ".ground", ".scenery .face"):
            self.assertGreater(self.count(".stage " + drawn), 0, drawn)
        self.assertIn('aria-label="fixed over', self.browser.value("one('.stage svg').outerHTML"))
        worst = "all('.strip svg').filter((svg) => svg.ariaLabel.includes('(worst)')).map((svg) => svg.innerHTML)"
        self.assertEqual(self.picture(), self.browser.value(worst)[0])

    def test_the_keyboard_alone_plays_seeks_and_turns(self) -> None:
        said = self.hooke("validate", PENDULUM, "--substeps", "1")
        self.open()
        press = self.browser.press
        self.assert_worst_is_the_verdicts(said)
        at_worst = self.picture()
        self.tab_to("[name=time]")
        press("Home")
        self.assertEqual(self.text("[name=clock]"), "t = 0 s")
        self.assertEqual(self.picture(".stage .run"), self.picture(".stage .ghost"))
        press("ArrowRight")
        self.assertRegex(self.browser.value("document.activeElement.ariaValueText"), r"^t = 0.01667 s, \S+ m off$")

        self.browser.value("one('[name=speed]').value = 0.1")  # so that it is still playing on a slow machine
        self.tab_to("[name=play]")
        press(" ")
        self.assertEqual(self.text("[name=play]"), "Pause")
        self.browser.value(
            "new Promise(function wait(done) { one('[name=time]').value > 1 ? done() : setTimeout(wait, 20, done) })")
        self.tab_to("[data-frame]")
        press("Enter")
        self.assertEqual(self.text("[name=play]"), "Play")
        self.assert_worst_is_the_verdicts(said)
        self.assertNotEqual(self.picture(".stage .run"), self.picture(".stage .ghost"))

        pictures = {at_worst}
        for slider in ("turn", "tilt", "zoom"):
            self.tab_to(f"[name={slider}]")
            press("ArrowRight")
            pictures.add(self.picture())
        self.assertEqual(len(pictures), 4)
        self.tab_to("[name=home]")
        press("Enter")
        self.assertEqual(self.picture(), at_worst)

        nodes = self.browser.call("Accessibility.getFullAXTree")["nodes"]
        roles = ("slider", "button", "combobox", "image")
        names = {node["name"]["value"].strip() for node in nodes if node.get("role", {}).get("value") in roles}
        self.assertLessEqual(
            {"Time", "Play", "Speed", "Turn", "Worst moment of fixed", "fixed over the exact motion"}, names)
        self.assertNotIn("", names)

    def test_the_plot_and_the_slider_move_together(self) -> None:
        self.hooke("validate", PENDULUM, "--substeps", "1")
        self.open()
        tick = self.browser.value(
            "Number(all('.timeline text').find((text) => text.textContent === '1.5').getAttribute('x'))")
        self.browser.drag(".timeline svg", tick / 800)
        self.assertEqual(self.text("[name=clock]"), "t = 1.5 s")
        self.assertAlmostEqual(self.browser.value("one('.cursor').getBBox().x"), tick, delta=1)
        before = self.picture()
        self.browser.drag(".stage svg", 0.4, 0.5)
        self.assertNotEqual(self.picture(), before)

    def test_without_scripts_and_on_paper_there_are_stills(self) -> None:
        self.hooke("validate", PENDULUM, "--substeps", "1")
        for scripts, media in ((False, "screen"), (True, "print")):
            self.open(scripts=scripts)
            self.browser.call("Emulation.setEmulatedMedia", media=media)
            self.assertEqual(
                (self.count(".strip svg"), self.count(".timeline svg"), self.count(".stage, .controls")), (4, 1, 0))
            self.assertIn("t = 1.833 s, 0.019 m off (worst)", self.text(".strip figcaption"))
        self.assertTrue(self.browser.pdf().startswith(b"%PDF"))
        self.open()
        self.assertEqual((self.count(".strip svg"), self.count(".stage svg")), (0, 1))

    def test_a_small_error_is_magnified_only_under_a_label(self) -> None:
        said = self.hooke("validate", PENDULUM, "--method", "radau", "--stages", "2", "--substeps", "1")
        self.open()
        self.assert_worst_is_the_verdicts(said)
        self.assertIn("the run and the ghost look alike", self.text(".remarks"))
        self.assertEqual(self.text(".magnified"), "")
        true_to_scale = self.picture(".stage .run")
        self.tab_to("[name=magnify]")
        self.browser.press(" ")
        self.assertRegex(self.text(".magnified"), r"^error × 1\w+$")
        self.assertNotEqual(self.picture(".stage .run"), true_to_scale)

    def test_a_ghost_that_is_absent_or_ends_says_so(self) -> None:
        self.hooke("validate", PENDULUM, "--solver", "exact")
        self.open()
        self.assertIn("There is no ghost", self.text(".remarks"))
        self.assertEqual((self.count(".stage .ghost path"), self.count("[data-frame]")), (0, 0))

        said = self.hooke("validate", self.write("falls.toml", UNSTABLE), "--solver", "double")
        known = re.search(r"measured for only the first (\S+) s", said)
        assert known, said
        self.open()
        self.assert_worst_is_the_verdicts(said)
        self.assertIn(f"The ghost ends at t = {known[1]} s", self.text(".about"))
        self.assertIn("an estimate", self.text(".parts .ghost"))
        self.assertGreater(self.count(".stage .ghost path"), 0)
        self.tab_to("[name=time]")
        self.browser.press("End")
        self.assertEqual(
            (self.text(".state"), self.text(".off"), self.count(".stage .ghost path")), ("The ghost has ended.", "", 0))

    def test_solvers_play_side_by_side_and_one_that_blew_up_says_so(self) -> None:
        solvers = "--solver fixed --solver fixed:explicit --solver fixed:rk4".split()
        self.hooke("compare", self.write("stiff.toml", STIFF), *solvers, status=1)
        self.open()
        self.assertEqual(self.text(".stage figcaption"), "fixed|fixed:explicit failed|fixed:rk4")
        tops = self.browser.value("all('.stage svg').map((svg) => svg.getBoundingClientRect().top)")
        self.assertEqual(len(set(tops)), 1)
        self.assertRegex(self.text(".remarks"), "It stopped: .*overflow.* out of the picture")
        self.tab_to("[data-frame]")
        self.browser.press("Enter")
        checks = json.loads((self.folder / "hooke-report/results.json").read_bytes())["checks"]
        (error,) = (float(check["measured"]) for check in checks if check["id"] == "compare/stiff/fixed-error")
        self.assertEqual(self.text(".stage:first-child .off"), f"{error:.3g} m off")
        self.tab_to("[name=time]")
        self.browser.press("End")
        self.assertRegex(self.text(".state"), r"^\|Stopped after t = 0\.\d+ s\.\|$")

    def test_a_comparison_opens_at_its_worst_and_praises_nobody(self) -> None:
        solvers = "--solver fixed:radau --solver fixed --substeps 1".split()
        said = self.hooke("compare", EXAMPLES / "spring.toml", *solvers)
        self.open()
        self.assertEqual(self.text(".verdict.info h2"), "No verdict on accuracy: " + said.split("PASS: ")[1].strip())
        worst = re.search(r"(\S+ m off) at (t = \S+ s)", self.text(".remarks dd:last-of-type"))
        assert worst
        self.assertEqual((self.text(".stage:last-child .off"), self.text("[name=clock]")), worst.groups())

    def test_a_solver_has_one_colour_in_every_plot_of_every_scene(self) -> None:
        # The first has a higher order, and the second cannot run the pendulum.
        solvers = "--solver fixed:radau --solver fixed:rk4 --solver fixed".split()
        rod = UNSTABLE.replace("duration = 4", "duration = 0.1").replace("1e-20, 0.01", "1, 0")
        self.hooke("compare", EXAMPLES / "spring.toml", self.write("rod.toml", rod), *solvers)
        self.open()
        keys = self.browser.value("all('figure .legend span').map((key) => key.textContent + ' ' + key.classList[0])")
        self.assertEqual(set(keys), {"fixed:radau c0", "fixed:rk4 c1", "fixed c2"})
        self.assertEqual((keys.count("fixed c2"), keys.count("fixed:rk4 c1")), (8, 3))

    def test_among_real_shapes_others_are_outlines_and_the_worst_body_shows(self) -> None:
        def is_on_top(selector: str) -> bool:
            return bool(self.browser.value(f"one('.stage .run').lastChild.matches('{selector}')"))

        self.hooke("validate", self.write("a.toml", HIDDEN))
        self.open()
        self.assertEqual((self.count(".stage .run .face"), self.count(".stage .run .wire")), (3, 2))
        self.assertTrue(is_on_top(".wire.marked"))
        ball = HIDDEN.replace("inertia = [0.001, 0.001, 0.001]", "radius = 0.05")
        self.hooke("validate", self.write("a.toml", ball))
        self.open()
        self.assertTrue(is_on_top(".through.marked"))
        self.hooke("validate", self.write("a.toml", HIDDEN.replace("box", "inertia")))
        self.open()
        self.assertEqual((self.count(".stage .run .face"), self.count(".stage .run .wire")), (9, 0))

    def test_the_answer_says_that_nothing_moves_and_how_a_turn_is_measured(self) -> None:
        said = self.hooke("validate", self.write("a.toml", STILL))
        self.assertRegex(said, "(?s)PASS.*Nothing moves in the exact motion")
        said = self.hooke("validate", self.write("a.toml", TUMBLING))
        self.assertRegex(said, r"the orientation of body 'top' .* \(measured at its radius of gyration, 0.1 m\)\.")
        self.assertNotIn("Nothing moves", said)

    def test_the_answer_names_an_engines_preset_and_the_scale_of_a_body_at_rest(self) -> None:
        if "mujoco" not in self.hooke("validate", "--help"):
            self.skipTest("MuJoCo is not built in")
        block = self.write("block.toml", BLOCK)
        said = self.hooke("validate", block, "--solver", "mujoco")
        self.assertIn("This is the preset 'accurate'; give --solver mujoco:preset=defaults for", said)
        self.assertRegex(said, r"should not change, and that is \S+% of 0.5 m/s, its size divided by the run's")
        self.assertNotIn("This is the preset", self.hooke("validate", block, "--solver", "mujoco:preset=defaults"))

    def test_an_engine_that_blows_up_is_replayed_as_far_as_it_got(self) -> None:
        if "bullet" not in self.hooke("validate", "--help"):
            self.skipTest("Bullet is not built in")
        self.hooke("validate", self.write("stiff.toml", STIFF), "--solver", "bullet", status=1)
        self.open()
        self.assertRegex(self.text(".remarks"), "It stopped: .*blew up")
        self.assertGreater(self.count(".stage .ghost path"), 0)
        self.assertLess(float(self.text(".off span")), 1)

    def test_a_long_run_and_a_large_scene_are_thinned_round_the_worst(self) -> None:
        long = STIFF.replace("duration = 1,", "dt = 0.0001, duration = 0.5,")
        said = self.hooke("validate", self.write("long.toml", long), "--solver", "double")
        self.open()
        self.assert_worst_is_the_verdicts(said)
        self.assertRegex(self.text(".about"), r"The replay shows \d{3} of the 5000 frames")

        # Only the last is on a spring, and so only it has an error.
        crowd = "solver = { duration = 0.1 }\nspring = [{ body_a = 'world', body_b = 'b399', stiffness = 100 }]\n"
        for i in range(400):
            crowd += f"[[body]]\nname = 'b{i}'\nmass = 1\nbox = [0.5, 0.5, 0.5]\nposition = [{i % 20}, {i // 20}, 0]\n"
        said = self.hooke("validate", self.write("crowd.toml", crowd), "--solver", "double")
        self.open()
        self.assert_worst_is_the_verdicts(said)
        self.assertRegex(
            self.text(".about"), r"The replay draws 1\d\d of the 400 bodies: those that start nearest to body 'b399'")
        self.assertEqual(self.count(".stage .run .face.marked"), 3)

    def test_of_many_scenes_the_worst_are_replayed_and_all_can_be_searched(self) -> None:
        rest = "solver = { duration = 0.1 }\nbody = [{ name = 'b', mass = 1, velocity = [1, 0, 0] }]"
        scenes = [self.write(f"drift{i}.toml", rest) for i in range(14)]
        self.hooke("validate", *scenes, self.write("stiff.toml", STIFF), "--tolerance", "1%", status=1)
        self.open()
        self.assertEqual(self.text(".replay h3").split("|"), ["scene/stiff", *(f"scene/drift{i}" for i in range(11))])
        self.assertIn("3 replays are left out", self.text("#_replay > p"))

        self.browser.value("one('[name=words]').focus()")
        self.browser.press(*"FT13 /rounding")
        self.assertEqual((self.text(".case .name"), self.text(".checks code")), ("drift13", "rounding"))
        self.assertEqual(self.text("[role=search] output"), "Showing 1 check, in 1 of 15 cases.")
        self.browser.value("one('.failure a').click()")
        self.assertEqual((self.count(".case"), self.count("tr:target")), (15, 1))
        self.browser.value("one('[name=status]').focus()")
        self.browser.press("ArrowDown")
        self.assertEqual((self.text(".case .name"), self.text(".checks b")), ("stiff", "fail"))
        self.open(scripts=False)
        self.assertEqual((self.count("[role=search]"), self.count(".case")), (0, 15))


if __name__ == "__main__":
    if PROGRAM is None:
        print("chromium is not on the PATH")
        sys.exit(SKIPPED)
    main()
