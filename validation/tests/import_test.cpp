// `hooke import`, as a user runs it.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "formats/text_file.hpp"
#include "formats/toml/read_scene.hpp"
#include "scene/joints.hpp"
#include "tests/program.hpp"

namespace validation {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

std::string inertial(std::string_view moments = "ixx='1' iyy='1' izz='1' ixy='0'",
                     std::string_view mass = "2") {
  return fmt::format(
      "<inertial><origin xyz='1 0 0'/><mass value='{}'/><inertia {} ixz='0' iyz='0'/></inertial>",
      mass, moments);
}

std::string link(std::string_view name, const std::string& inside = inertial()) {
  return fmt::format("<link name='{}'>{}</link>\n", name, inside);
}

std::string joint(std::string_view name, std::string_view parent, std::string_view child,
                  std::string_view inside = "", std::string_view type = "continuous") {
  return fmt::format(
      "<joint name='{}' type='{}'><parent link='{}'/><child link='{}'/><axis xyz='0 1 0'/>{}"
      "</joint>\n",
      name, type, parent, child, inside);
}

/// The link `base` is on line 2, and `rest` starts on line 3.
std::string urdf(const std::string& rest) {
  return "<robot name='r'>\n" + link("base") + rest + "</robot>\n";
}

/// Its link is on line 3, and its joint on line 4.
std::string pendulum(const std::string& in_link = inertial(), std::string_view in_joint = "",
                     std::string_view type = "continuous") {
  return urdf(link("arm", in_link) + joint("pivot", "base", "arm", in_joint, type));
}

class Import : public ProgramTest {
 protected:
  /// Also keeps what was said, on one line.
  Scene scene_of(const std::string& model, const std::string& flags = "--fixed-base") {
    write("m.xml", model);
    const Outcome run = hooke("import m.xml " + flags);
    EXPECT_EQ(run.status, 0) << run.err;
    said = replaced(run.err, "\n  ", " ");
    Scene scene = parse_scene(run.out, "m.toml");
    // The file keeps all that was said: the notes as comments, and the rest as its own warnings.
    std::string kept = replaced(run.out, "\n#   ", " ");
    for (const std::string& warning : scene.warnings) kept += warning;
    for (const std::string& line : split(said, '\n')) {
      if (!line.starts_with("- ")) continue;
      EXPECT_THAT(kept, HasSubstr(line.substr(2)));
    }
    return scene;
  }

  std::string refusal_of(const std::string& model, const std::string& flags = "") {
    write("m.xml", model);
    const Outcome run = hooke("import m.xml " + flags);
    EXPECT_EQ(run.status, 2);
    EXPECT_EQ(run.out, "");
    return run.err;
  }

  static std::vector<std::string> names_of(const auto& items) {
    std::vector<std::string> all;
    all.reserve(items.size());
    for (const auto& item : items) all.push_back(item.name);
    return all;
  }

  std::string said;
};

TEST_F(Import, CarriesAJointsLaws) {
  const Scene scene = scene_of(
      pendulum(inertial(), "<limit lower='-1' upper='2'/><dynamics damping='3' friction='4'/>",
               "revolute"),
      "--fixed-base --duration 2.5 --pose pivot=0.5");
  EXPECT_EQ(scene.solver.gravity, (Vector{0, 0, "-9.81"}));
  EXPECT_EQ(scene.solver.duration, "2.5");
  EXPECT_EQ(scene.bodies.at(2).position, (Vector{"0.8775825619", 0, "-0.4794255386"}));
  const Joint& pivot = scene.joints.at(0);
  EXPECT_EQ(pivot.min, Number("-1.5"));
  EXPECT_EQ(pivot.max, Number("1.5"));
  EXPECT_EQ(pivot.drive.value().damping, 3);
  EXPECT_EQ(pivot.friction, 4);
}

TEST_F(Import, SaysWhenNoJointWillMove) {
  EXPECT_TRUE(scene_of(pendulum(), "").bodies.at(1).is_dynamic());
  EXPECT_THAT(said, HasSubstr("the base is free"));
  scene_of(pendulum(inertial(), "<dynamics friction='20'/>"));
  EXPECT_THAT(said, HasSubstr("starts in balance"));
  scene_of(pendulum(inertial(), "<dynamics friction='19'/>"));
  EXPECT_EQ(said, "");
}

TEST_F(Import, MendsOnlyTheNamesThatASceneRefuses) {
  const Scene scene = scene_of(urdf(
      link("a.b") + link("a_b") + link("world") + link("=&quot;x&#10;") + link("é") +
      joint("a_b", "base", "a.b") + joint("j/1", "base", "a_b") + joint("j2", "base", "world") +
      joint("j3", "base", "=&quot;x&#10;") + joint("j4", "base", "é")));
  EXPECT_THAT(names_of(scene.bodies),
              ElementsAre("world", "base", "a_b_2", "a_b", "world_link", "_=_x", "é"));
  EXPECT_THAT(names_of(scene.joints), ElementsAre("a_b_joint", "j_1", "j2", "j3", "j4"));
  EXPECT_THAT(said, HasSubstr("m.xml:3: the link 'a.b' is named 'a_b_2' in the scene"));
}

TEST_F(Import, ListsWhatUrdfHasBeyondAScene) {
  scene_of(urdf(
      link("arm", inertial() + "<collision><geometry><mesh filename='package://a/$(b).stl'/>"
                               "</geometry></collision><collision><geometry><cylinder radius='1' "
                               "length='1'/></geometry></collision><visual/>") +
      joint("pivot", "base", "arm", "<mimic joint='x'/><dynamics dampng='1'/><limit effort='1'/>") +
      link("tip", "") + joint("spin", "arm", "tip") + "<gazebo/><transmission name='gear'/>"));
  for (const char* words :
       {"m.xml:3: the mesh collision shapes of these links: 'arm'", "the cylinder collision",
        "visuals", "m.xml:4: the element <mimic>: 'pivot'", "the attribute dampng", "effort",
        "which move no mass: 'tip'", "<gazebo>", "<transmission>: 'gear'"})
    EXPECT_THAT(said, HasSubstr(words));
}

TEST_F(Import, SaysHowItReadsWhatUrdfLeavesOpen) {
  const std::string ball = "<collision><geometry><sphere radius='1'/></geometry></collision>";
  const Scene scene =
      scene_of(urdf(link("a", inertial() + ball) + link("b", inertial() + ball) +
                    joint("i", "base", "a", "<limit/>", "revolute") + joint("j", "base", "b")));
  EXPECT_FALSE(scene.joints.at(0).min);
  EXPECT_THAT(said, AllOf(HasSubstr("would lock them: 'i'"), HasSubstr("do not collide")));
}

TEST_F(Import, ALinkComesToRestOnItsShapes) {
  const std::string ball =
      "<collision><origin xyz='{} -0.3'/><geometry><sphere radius='0.1'/>"
      "</geometry></collision>";
  std::string inside = inertial();
  for (const char* place : {"1.5 0", "0.6 0.4", "0.6 -0.4"}) inside += replaced(ball, "{}", place);
  const std::string stool = "<robot name='r'>" + link("stool", inside) + "</robot>";
  EXPECT_FALSE(scene_of(stool, "").contact);
  EXPECT_THAT(said, HasSubstr("shapes that nothing can touch"));
  ASSERT_EQ(hooke("import m.xml --floor -0.45 --duration 0.2 > s.toml").status, 0);
  EXPECT_NEAR(std::stod(csv_column(hooke("simulate s.toml").out, "stool.z").back()), -0.05, 1e-9);
}

TEST_F(Import, NamesTheLineAndCauseOfAFault) {
  const std::string two = link("a") + link("b");
  std::string nested;
  for (int i = 0; i < 100; ++i) nested = fmt::format("<x>{}</x>", nested);
  std::string many;
  for (int i = 0; i < 1000; ++i) many += link(std::to_string(i), "");
  const std::pair<std::string, const char*> faults[] = {
      {urdf("<link name='a'>\n</lnk>"), ":4: not valid XML"},
      {urdf("") + "<robot/>", ":4: not valid XML"},
      {urdf("<link name='a' name='b'/>"), ":3: not valid XML: 'name' is given twice"},
      {"[solver]\n", ": the file holds no XML"},
      {"<sdf/>", ":1: the outermost element is 'sdf'"},
      {urdf(two + joint("i", "a", "b") + joint("j", "b", "a")), ":6: joint 'j' closes a loop"},
      {urdf(two + joint("i", "base", "a") + joint("j", "base", "b") + joint("k", "a", "b")),
       ":7: joint 'k' closes a loop, which URDF cannot have: link 'b' is already the child"},
      {urdf(joint("i", "base", "base")), ":3: joint 'i' closes a loop"},
      {urdf(two + joint("i", "bsae", "a")),
       ":5: joint 'i': its parent link 'bsae' is missing; did you mean 'base'?"},
      {urdf(link("a")), ":3: no joint has link 'a' as its child"},
      {urdf(link("base")), ":3: the link on line 2 is named 'base' already"},
      {pendulum(inertial("ixx='1' iyy='1' izz='2.1' ixy='0'")),
       ":3: link 'arm': impossible inertia: its principal moments are 1, 1 and 2.1"},
      {pendulum(inertial("ixx='1' iyy='1' izz='1' ixy='2'")), "none can be negative"},
      {pendulum(inertial("ixx='1' iyy='1' izz='1' ixy='0'", "-1")), "mass of -1 kg is negative"},
      {pendulum(inertial("ixx='1' iyy='1' izz='1' ixy='0'", "2kg")), ":3: link 'arm': Inertial"},
      {pendulum(inertial("ixx='1' iyy='1' izz='1'")), ":3: link 'arm': Inertial"},
      {pendulum(inertial() + inertial()), ":3: 'arm' has a second <inertial>"},
      {pendulum(inertial(), "<origin xyz='0,5 0 0'/>"),
       ":4: 'xyz' is '0,5 0 0', which has a comma"},
      {pendulum(inertial(), "<origin xyz='${a} 0 0'/>"), "which is xacro; expand the file first"},
      {urdf("<xacro:leg side='left'/>"), ":3: 'xacro:leg' is xacro"},
      {pendulum(inertial(), "", "hinge"), ":4: joint 'pivot': Joint [pivot] has no known type"},
      {pendulum(inertial(), "<dynamics damping='-1'/>"), ":4: joint 'pivot': damping"},
      {"<robot name='r'><link name='a'/></robot>", ":1: nothing in the model can move"},
      {urdf(nested), ":3: the model is over the limit of 96 levels"},
      {urdf(many), "over the limit of 1,000 links"},
      {urdf(replaced(std::string(100'000, '.'), ".", "<x/>")), "the limit of 100,000 elements"},
      {urdf(std::string(16 << 20, ' ')), "over the limit of 16,777,216 bytes"},
  };
  for (const auto& [model, cause] : faults)
    EXPECT_THAT(refusal_of(model), AllOf(HasSubstr("hooke: m.xml:"), HasSubstr(cause)));
  EXPECT_THAT(refusal_of(pendulum(), "--pose pivt=1"), HasSubstr("did you mean 'pivot'?"));
  EXPECT_THAT(refusal_of(pendulum(inertial(), "<limit upper='1'/>", "revolute"), "--pose pivot=30"),
              HasSubstr("outside its limits"));
}

TEST_F(Import, TakesAPlateWhoseMomentsWereRounded) {
  const Vector moments = scene_of(pendulum(inertial("ixx='0.333' iyy='0.333' izz='0.667' ixy='0'")))
                             .bodies.at(2)
                             .inertia.value();
  EXPECT_EQ(moments, (Vector{"0.334", "0.334", "0.668"}));
  EXPECT_THAT(said, HasSubstr("just beyond any solid's"));
}

TEST_F(Import, ReadsAFileHoweverItWasSaved) {
  const std::string model = urdf(link("épaule") + joint("j", "base", "épaule"));
  const Scene plain = scene_of(model);
  const std::string latin1 = replaced(model, "é", "\xE9");
  std::string utf16 = "\xFF\xFE";
  for (const char letter : latin1) utf16.append({letter, '\0'});
  for (const std::string& saved : {"\xEF\xBB\xBF" + model, replaced(model, "\n", "\r\n"), latin1,
                                   utf16, replaced(model, "'1 0 0'", "' 1\t0\n0 '")})
    EXPECT_TRUE(same_content(scene_of(saved), plain));
}

TEST_F(Import, WhatIsLeftOutIsSaidWithEveryVerdict) {
  write("m.urdf", pendulum(inertial() + "<collision><geometry><mesh filename='a.stl'/></geometry>"
                                        "</collision>"));
  write("m.toml", hooke("import m.urdf --fixed-base --duration 0.05").out);
  const std::string warning = "not in this scene: m.urdf:3: the mesh collision shapes";
  EXPECT_THAT(hooke("validate m.toml --out out").out, HasSubstr(warning));
  for (const char* file : {"out/report.html", "out/summary.md", "out/results.json"})
    EXPECT_THAT(read_file(path(file)), HasSubstr("the mesh collision shapes")) << file;
  const Outcome run = hooke("simulate m.toml");
  EXPECT_THAT(run.err, HasSubstr(warning));
  write("m.csv", run.out);
  for (const std::string command :
       {"compare m.toml --solver fixed", "audit m.csv --scene m.toml"}) {
    const Outcome judged = hooke(command + " --out out");
    EXPECT_THAT(judged.out + judged.err, HasSubstr(warning)) << command;
    EXPECT_THAT(read_file(path("out/results.json")), HasSubstr(warning)) << command;
  }
}

TEST_F(Import, WritesNoLongerAListThanASceneMayHave) {
  const auto with_unknown = [](int count) {
    std::string elements;
    for (int i = 0; i < count; ++i) elements += fmt::format("<e{}/>", i);
    return pendulum(inertial() + elements);
  };
  EXPECT_EQ(scene_of(with_unknown(2500)).warnings.size(), 2500);
  EXPECT_THAT(refusal_of(with_unknown(2501)), HasSubstr("over the limit of 2,500 entries"));
}

TEST_F(Import, IsSuggestedWhereverASceneIsExpected) {
  write("m.urdf", pendulum());
  write("t.csv", "t,arm.x\n0,0\n1,0\n");
  for (const char* command :
       {"validate m.urdf", "simulate m.urdf", "compare m.urdf", "statics m.urdf", "modes m.urdf",
        "sweep m.urdf --vary solver.substeps=1,2", "audit t.csv --scene m.urdf"}) {
    const Outcome run = hooke(command);
    EXPECT_EQ(run.status, 2) << command;
    EXPECT_THAT(run.err, HasSubstr("`hooke import m.urdf > robot.toml`")) << command;
  }
}

#ifdef HOOKE_HAS_MUJOCO

/// `inside` is on line 3, and `rest` starts on line 5.
std::string mjcf(std::string_view inside, std::string_view rest = "") {
  return fmt::format("<mujoco><worldbody>\n<body name='arm'>\n{}\n</body></worldbody>\n{}</mujoco>",
                     inside, rest);
}

constexpr std::string_view kSwinging =
    "<joint name='j' axis='0 1 0'/><geom size='0.1' pos='1 0 0'/>";

TEST_F(Import, ListsWhatMjcfHasBeyondAScene) {
  scene_of(
      mjcf("<joint name='j' armature='1'/><geom type='cylinder' size='1 1'/><site name='s'/>"
           "<geom name='skin' type='mesh' mesh='shell'/><body><joint name='k' type='ball' "
           "stiffness='1'/><geom size='1'/></body>",
           "<option viscosity='1'/>\n<asset><mesh file='meshes/shell.stl'/></asset>\n"
           "<actuator><motor joint='j'/></actuator>\n<sensor><gyro site='s'/></sensor>\n"
           "<tendon><fixed name='t'><joint joint='j' coef='1'/></fixed></tendon>\n"
           "<keyframe><key name='home'/></keyframe>\n<equality><joint joint1='j'/>"
           "<weld name='far' body1='arm' relpose='1 0 0 1 0 0 0'/></equality>"));
  for (const char* words :
       {":3: the armature of these joints: 'j'", "cylinders", "sites: 's'",
        "ball and free joints: 'k'", ":5: the fluid",
        ":6: the shapes in these files, which are missing: 'meshes/shell.stl'",
        "may therefore move wrongly: 'arm'", ":7: all of <actuator>: 'j'", ":8: all of <sensor>",
        ":9: tendons: 't'", ":10: all of <keyframe>: 'home'", ":11: joint equalities",
        "do not hold at the start: 'far'"})
    EXPECT_THAT(said, HasSubstr(words));
}

TEST_F(Import, FollowsIncludesAndFindsMeshes) {
  ASSERT_EQ(shell("mkdir -p robot/parts robot/meshes").status, 0);
  write("robot/meshes/corner.obj",
        "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n");
  write("robot/m.xml",
        mjcf("<include file='parts\\in.xml'/>",
             "<compiler meshdir='meshes'/><asset><mesh file='corner.obj'/></asset>"));
  write("robot/parts/in.xml",
        "<mujoco>\n<joint/><geom type='mesh' mesh='corner' mass='3'/></mujoco>");
  const Outcome run = hooke("import robot/m.xml");
  EXPECT_NEAR(parse_scene(run.out, "s").bodies.at(1).mass.to_double(), 3, 1e-9) << run.err;
  write("robot/parts/in.xml", "<mujoco>\n<joint/>\n<geom sise='1'/></mujoco>");
  EXPECT_THAT(hooke("import robot/m.xml").err, HasSubstr("robot/parts/in.xml:3: MuJoCo"));
  write("robot/parts/in.xml", "<mujoco><include file='m.xml'/></mujoco>");
  EXPECT_THAT(hooke("import robot/m.xml").err, HasSubstr("is part of the model already"));
}

TEST_F(Import, KeepsMujocosRulesOfWhatCollides) {
  const Scene scene = scene_of(mjcf(
      fmt::format("{}<body name='b'>{}<body name='c'>{}<body name='d'>{}<body name='e'><joint/>"
                  "<geom size='1' contype='2' conaffinity='2'/></body></body></body></body>",
                  kSwinging, "<joint/><geom size='1'/>", "<joint/><geom size='1'/>",
                  "<joint/><geom size='1'/>"),
      "<contact><exclude body1='d' body2='arm'/></contact>"));
  EXPECT_FALSE(scene_of(read("m.xml"), "--no-contact").contact);
  using Pair = std::array<std::string, 2>;
  EXPECT_THAT(scene.contact.value().ignore,
              ElementsAre(Pair{"arm", "d"}, Pair{"arm", "e"}, Pair{"b", "e"}, Pair{"c", "e"}));
}

TEST_F(Import, CountsAnMjcfJointFromItsReference) {
  const std::string model = mjcf(
      "<freejoint/><geom size='1'/><body><geom size='1'/><joint type='slide' ref='1' springref='3' "
      "stiffness='5' limited='true' range='0.5 4'/></body>",
      "<option timestep='0.005'/>");
  const Scene scene = scene_of(model);
  EXPECT_EQ(scene.solver.substep(), "0.005");
  EXPECT_FALSE(scene.bodies.at(1).is_dynamic());
  EXPECT_EQ(scene.joints.at(0).min, Number("-0.5"));
  EXPECT_EQ(scene.joints.at(0).max, 3);
  EXPECT_EQ(scene.joints.at(0).drive.value().target, 2);
}

TEST_F(Import, NamesTheLineOfMujocosRefusal) {
  const std::pair<std::string, const char*> faults[] = {
      {mjcf("<joint/><inertial pos='0 0 0' mass='1' diaginertia='1 1 3'/>"), "m.xml:2: MuJoCo"},
      {mjcf(kSwinging, "<equality>\n<weld body1='leg'/></equality>"), "m.xml:6: MuJoCo"},
      {mjcf("<joint/><geom size='0,5'/>"), "m.xml:3: 'size' is '0,5', which has a comma"},
      {mjcf("<include file='gone.xml'/>"), "m.xml:3: the included file 'gone.xml' is missing"},
      {mjcf("<joint/><geom type='mesh' mesh='a'/>", "<asset><mesh file='a.stl'/></asset>"),
       "mesh files that would give bodies their mass are missing"},
      {mjcf("<replicate count='1000000000'><body/></replicate>"), "100,000 elements"},
  };
  for (const auto& [model, cause] : faults) EXPECT_THAT(refusal_of(model), HasSubstr(cause));
}

TEST_F(Import, TheStepThatValidateNamesIsEnough) {
  ASSERT_EQ(hooke("import examples/robots/arm.urdf --fixed-base --duration 0.3 > a.toml").status,
            0);
  const std::string validate = "validate a.toml --solver mujoco --tolerance 0.1%";
  const Outcome coarse = hooke(validate);
  EXPECT_EQ(coarse.status, 1);
  const std::string_view words = "Its positions are within 0.1% at ";
  const int substeps = std::stoi(coarse.out.substr(coarse.out.find(words) + words.size()));
  EXPECT_THAT(coarse.out, HasSubstr(fmt::format("(a step of {:.3g} ms)", 10.0 / substeps)));
  EXPECT_THAT(hooke(fmt::format("{} --substeps {}", validate, substeps)).out,
              AllOf(HasSubstr("Every body stays within"), Not(HasSubstr("Nothing moves"))));
  EXPECT_THAT(hooke("validate a.toml --solver mujoco --tolerance 1e-8").out,
              HasSubstr("ms). That is an estimate, and was not run."));
  write("a.toml", replaced(read("a.toml"), "-9.81", "0"));
  EXPECT_THAT(hooke(validate).out, HasSubstr("Nothing moves"));
}

#else

TEST_F(Import, SaysThatMjcfNeedsMujoco) {
  EXPECT_THAT(refusal_of("<mujoco/>"), HasSubstr("this hooke was built without it"));
}

#endif

}  // namespace
}  // namespace validation
