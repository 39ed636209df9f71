#include <algorithm>

#include "scene/check_scene.hpp"
#include "scene/names.hpp"
#include "support.hpp"

namespace validation {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

struct Mistake {
  const char* text;  // lines parted by ';'; the one at fault ends in "#!"
  const char* cause;
};

// Each mistake, written after `start`, must be refused with its cause and the marked line.
void expect_refusals(const std::string& start, std::initializer_list<Mistake> mistakes) {
  for (const Mistake& mistake : mistakes) {
    std::string text = start + mistake.text;
    std::replace(text.begin(), text.end(), ';', '\n');
    const std::string before = text.substr(0, text.find("#!"));
    const std::string place =
        before == text ? ""
                       : ":" + std::to_string(std::count(before.begin(), before.end(), '\n') + 1);
    EXPECT_THAT(refusal_of([&] { parse_scene(text, "s.toml"); }),
                AllOf(StartsWith("s.toml" + place + ": "), HasSubstr(mistake.cause)))
        << text;
  }
}

const std::string kSpringEnds = "body_a='world';body_b='bob';";
const std::string kJelly = kBob + "[[deformable]];name='jelly';";

TEST(Refusals, SayWhereAKeyOrANameIsValid) {
  expect_refusals(
      kBob,
      {{"rest_length=1 #!", "unknown key 'rest_length' in [[body]]; it belongs under [[spring]]"},
       {"stiffness=1 #!", "it belongs under [[spring]] or [[row]] or [[hinge]]"},
       {"frequency=1 #!", "it belongs under [[spring]]"},
       {"gravity=[0,0,0] #!", "it belongs under [solver]"},
       {"damping=1 #!", "[[joint]]; or did you mean 'damping_factor'?"},
       {"[[spring]];body_a='jelly' #!;body_b='bob';[[deformable]];name='jelly'",
        "'jelly' is a [[deformable]], and body_a must name a [[body]] or 'world'"},
       {"[[collider]];name='floor';shape='sphere';radius=1;[[kick]];body='floor' #!",
        "'floor' is a [[collider]]"}});
}

const std::string kJoint = kBob +
                           "inertia=[1,1,1];[[curve]];name='step';points=[[1,0],[1,1]];"
                           "[[joint]];name='j';" +
                           kSpringEnds;

TEST(Refusals, OfJoints) {
  expect_refusals(
      kJoint,
      {{"kind='balls' #!", "unknown kind 'balls'; did you mean 'ball'?"},
       {"kind='revolute' #!", "did you mean 'hinge'?"},
       {"kind='hinge';axis=[1,0,0];damping=1;curve='step' #!", "curve has no effect on a damper"},
       {"kind='slider';axis=[0,0,0] #!", "joint 'j': axis is zero"},
       {"kind='universal';axis=[1,0,0];axis_b=[1,1,0] #!",
        "joint 'j': axis and axis_b must be square to each other, but are 45° apart"},
       {"kind='ball';axis=[1,0,0] #!", "axis has no effect on a ball joint"},
       {"kind='hinge';axis=[1,0,0];axis_b=[0,1,0] #!", "axis_b has no effect on a hinge joint"},
       {"kind='fixed';length=1 #!", "length has no effect on a fixed joint"},
       {"kind='cylindrical';axis=[1,0,0];min=0 #!", "min has no effect on a cylindrical joint"},
       {"kind='ball';stiffness=1 #!", "only on a hinge or a slider"},
       {"kind='distance';point_b=[0,0,0] #!", "a ball joint holds two points together"},
       {"kind='distance';point_b=[1,0,0];length=0 #!", "length must be above 0"},
       {"kind='slider';axis=[1,0,0];min=2 #!;max=1", "min (2) is above max (1)"},
       {"kind='hinge';axis=[1,0,0];max=1000001 #!", "max must be from -1000000 to 1000000"},
       {"kind='hinge';axis=[1,0,0];friction=-1 #!", "friction must not be negative"},
       {"kind='hinge';axis=[1,0,0];restitution=1 #!", "no effect without min or max"},
       {"kind='slider';axis=[1,0,0];max_torque=1 #!", "is limited by 'max_force'"},
       {"kind='hinge';axis=[1,0,0];anchor_a=[1,0,0] #!", "it belongs under [[spring]]"},
       {"kind='hinge';axis=[1,0,0];curve='stap' #!", "unknown curve 'stap'; did you mean 'step'?"},
       {"kind='hinge';axis=[1,0,0];curve='step' #!",
        "curve 'step' has a step at t = 1, so it cannot move a hard drive's target"}});
  expect_refusals(kBob + "[[joint]] #!;" + kSpringEnds,
                  {{"", "[[joint]] needs 'kind'"},
                   {"kind='hinge'", "a hinge joint needs 'axis'"},
                   {"kind='distance'", "a distance joint needs 'point_b'"}});
}

TEST(Refusals, OfCurvesLoadsAndShifts) {
  expect_refusals(
      kBob + "[[curve]];name='c';",
      {{"points=[[0,0],;[2,1],;[1,0] #!;]", "curve 'c': its times go back, from 2 to 1 at point 3"},
       {"points=[[1,0],[1,1],[1,2]] #!", "three points have the time 1"},
       {"points=[] #!", "at least one"},
       {"points=[[1,2,3]] #!", "a list of 2 numbers"},
       {"points=[[0,1]];sine={frequency=1} #!", "not both"},
       {"sine={amplitude=1} #!", "needs 'frequency'"},
       {"sine={frequency=1e10} #!", "frequency must be from 0 to 1000000000"}});
  expect_refusals(
      kBob + "[[curve]];name='step';points=[[1,0],[1,1]];",
      {{"[[load]];body='world' #!;force=[1,0,0]", "only a dynamic body can be loaded"},
       {"[[load]] #!;body='bob'", "needs 'force' or 'torque'"},
       {"[[load]];body='bob';torque=[1,0,0] #!", "torque has no effect on a point"},
       {"[[body]];name='b';mass=1;shift=[1,0,0] #!;curve='step'", "no effect on a dynamic body"},
       {"[[body]];name='b';kind='kinematic';shift=[1,0,0] #!", "no effect without a curve"},
       {"[[body]];name='b';kind='kinematic';shift=[1,0,0];curve='step' #!", "cannot move a body"}});
}

TEST(Refusals, OfPinsAndOfLoadsOnADeformable) {
  const std::string cube = kJelly + "box=[1,1,1];density=1;";
  const std::string top = "[[deformable.pin]];min=[-1,0,-1];max=[1,1,1];";
  expect_refusals(
      cube,
      {{"stiffness_damping=-1 #!", "stiffness_damping must not be negative"},
       {"[[load]];body='jelly';force=[1,0,0];region={min=[2,2,2],max=[3,3,3]} #!",
        "its region of 'jelly' catches no particle; in the world they start at x -0.5 to 0.5"},
       {"[[load]];body='jelly';pressure=1 #!;region={min=[0,0,0],max=[1,1,1]}", "needs a face"},
       {"[[load]];body='jelly';torque=[1,0,0] #!", "'torque' is for a rigid body"},
       {"[[load]];body='bob';pressure=1 #!", "'pressure' is for a deformable, and 'bob' is not"},
       {"[[load]];body='jely' #!;pressure=1", "did you mean 'jelly'?"},
       {"[[kick]];body='jelly';time=-1 #!;impulse=[1,0,0]", "time must not be negative"}});
  expect_refusals(cube + top,
                  {{"body='bob';[[deformable.pin]] #!;min=[0,-1,-1];max=[1,1,1]",
                    "particle 3 is pinned both to 'bob' and to 'world'"},
                   {"name='bob' #!", "the body on line 3 has that name already"},
                   {"body='bob';velocity=[1,0,0] #!", "velocity has no effect beside a body"},
                   {"shift=[1,0,0] #!", "shift has no effect without a curve"},
                   {"body='jelly' #!", "must name a [[body]] or 'world'"}});
}

TEST(Refusals, OfWhatRadauCannotSolve) {
  const std::string radau = "[solver];duration=1;method='radau';";
  expect_refusals(radau, {{"stages=4 #!", "stages must be from 1 to 3"}});
  expect_refusals(
      radau + "[[body]];name='bob';mass=1;[[row]];name='r';" + kSpringEnds,
      {{"linear=[1,0,0];model='velocity_based' #!", "row 'r': method radau cannot solve model"},
       {"linear=[1,0,0];target=1;target_velocity=1 #!", "both a target and a target_velocity"},
       {"distance=true;target=0 #!", "no direction; these can: xpbd, symmetric, explicit"}});
}

TEST(Refusals, SuggestOnlyWhatIsClose) {
  expect_refusals(kBob, {{"colour=1 #!", "[[body]]; none is close (known: name, "},
                         {"[[kick]];body='jelly' #!", "none is close (known: world, bob)"},
                         {"[[kick]];body='BOB' #!", "did you mean 'bob'?"},
                         {"pos=1 #!", "did you mean 'position'?"}});
  const std::vector<std::string_view> composed{"b\u00E9b\u00E9"};
  EXPECT_EQ(closest("be\u0301be\u0301", composed), composed[0]);
  const std::vector<std::string_view> many(25, "bob");
  EXPECT_EQ(suggestion("jelly", many), "none of the 25 that are known is close");
}

TEST(Refusals, EscapeC1Controls) {
  expect_refusals(kBob, {{R"("a\u009b2J"=1 #!)", R"('a\u009b2J')"},
                         {R"(radius="1\u0085" #!)", R"('1\u0085')"},
                         {R"([[body]];mass=1;name="\u0080" #!)", R"('\u0080': a name cannot)"}});
  EXPECT_EQ(in_quotes("\u00A0\u00DB\u2014"), "'\u00A0\u00DB\u2014'");
}

TEST(Refusals, OfTheDocument) {
  expect_refusals("",
                  {
                      {"#!", "needs a [solver] table"},
                      {"[solver];duration=1", "no [[body]] or [[deformable]]"},
                      {"format=2 #!;novelty=1", "format 2 is newer"},
                      {"dt=1 #!", "belongs under [solver]"},
                      {"[solvr] #!", "unknown table 'solvr' in the scene; did you mean 'solver'?"},
                      {"[solver];duration=1;[[springs]] #!", "did you mean 'spring'?"},
                      {"[[solver]] #!", "expected a table, written [solver]"},
                      {"[solver];duration=1;[body] #!", "as [[body]], in double brackets"},
                      {"[solver];dt=1/60 #!", "a fraction needs quotes: \"1/60\""},
                      {"[solver];dt=0,5 #!", "write 0.5"},
                      {"[solver];dt=.5 #!", "a digit on each side"},
                      {"[solver];method=xpbd #!", "text needs quotes"},
                      {"[solver];dt\u00A0=1 #!", "no-break space"},
                      {"[solver];method=\u201Cxpbd\u201D #!", "curly quotes"},
                      {"[solver];dt=\u22121 #!", "long dashes"},
                      {"[solver];dt=1;dt=2 #!", "cannot redefine"},
                      {"[solver];# caf\xE9 #!;", "save the file as UTF-8"},
                      {"\x1F\x8B", "compressed"},
                  });
}

TEST(Refusals, OfSettings) {
  expect_refusals("body=[{name='b',mass=1}];",
                  {
                      {"[solver] #!;dt=1", "[solver] needs 'duration'"},
                      {"[solver];duraton=1 #!", "did you mean 'duration'?"},
                      {"[solver];duration=0.008 #!", "at least one frame"},
                      {"[solver];duration=1e30 #!", "too many to run"},
                  });
  expect_refusals(
      "body=[{name='b',mass=1}];[solver];duration=1;",
      {
          {"dt=0 #!", "dt must be above 0, but is 0"},
          {"dt=nan #!", "dt: 'nan' is not a number"},
          {"dt=-inf #!", "'-inf' is not a number"},
          {"dt='1/0' #!", "divides by zero"},
          {"dt=1e99999 #!", "exponent out of range"},
          {R"(dt="1\u0000" #!)", R"(expected a number, but found the text '1\x00')"},
          {"dt=true #!", "expected a number, but found true"},
          {"dt=2020-01-02 #!", "expected a number, but found 2020-01-02"},
          {"substeps=0 #!", "substeps must be from 1"},
          {"substeps=-1 #!", "-1 is negative"},
          {"substeps=1.5 #!", "a whole number"},
          {"substeps=4294967297 #!", "too large"},
          {"iterations=0 #!", "iterations must be from 1"},
          {"method='verlet' #!", "(known: xpbd, symmetric, explicit, sdirk2, rk4, radau)"},
          {"gravity=-9.81 #!", "a list of 3 numbers"},
          {"gravity=[0,;inf, #!;0]", "'inf' is not a number"},
          {"damping_factor=0 #!", "above 0 and at most 1"},
          {"damping_factor=1.01 #!", "above 0 and at most 1"},
      });
}

TEST(Refusals, OfWhatAMethodCannotSolve) {
  for (const std::string method : {"sdirk2", "rk4"}) {
    expect_refusals(
        "[solver];duration=1;method='" + method + "';[[body]];name='bob';mass=1;radius=1;",
        {
            {"[[row]] #!;body_a='world';body_b='bob';linear=[0,1,0]", "rows; these can: xpbd"},
            {"[[hinge]] #!;body_a='world';body_b='bob';axis=[0,1,0]", "hinges; these can: xpbd"},
            {"[[deformable]] #!;name='jelly';box=[1,1,1];density=1", "cannot solve a scene with"},
        });
  }
}

TEST(Refusals, OfBodies) {
  expect_refusals(
      kBob,
      {
          {"[[body]] #!;name='a'", "needs 'mass'"},
          {"[[body]];name='a';mass=-1 #!;box=[1,1,1]", "body 'a': mass must be above 0, but is -1"},
          {"kind='statik' #!", "did you mean 'static'?"},
          {"box=[1,-1,1] #!", "sizes must be above 0"},
          {"box=[1,1,1];radius=1 #!", "give 'box' or 'radius', not both"},
          {"radius=-1 #!", "radius must be above 0"},
          {"inertia=[1,0,1] #!", "inertia must be above 0"},
          {"orientation=[0,0,0,0] #!", "zero quaternion"},
          {"orientation=[0,0,1] #!", "[w, x, y, z]"},
          {"angular_velocity=[0,0,1] #!", "on a point"},
          {"torque=[0,0,1] #!", "on a point"},
          {"angular_damping_factor=0.5 #!", "on a point"},
          {"kind='static';velocity=[1,0,0] #!", "velocity has no effect on a static body"},
          {"kind='kinematic';force=[1,0,0] #!", "force has no effect on a kinematic body"},
          {"kind='kinematic';damping_factor=0.5 #!", "no effect"},
      });
}

TEST(Refusals, OfNames) {
  expect_refusals(
      kBob + "[[body]];mass=1;",
      {
          {"name='bob' #!", "the body on line 3 has that name"},
          {"name='world' #!", "every scene has"},
          {"name='' #!", "needs a name"},
          {"name='a.b' #!", "a dot"},
          {"name='a,b' #!", "a comma"},
          {"name='a\"b' #!", "quote"},
          {"name='a/b' #!", "slash"},
          {"name=\"a\\nb\" #!", "'a\\x0ab': a name cannot hold a control character"},
          {"name=\"a\\u0085\" #!", "control character"},
          {"name='=1+1' #!", "formula"},
          {"name='a ' #!", "end with a space"},
          {"name='a';[[spring]];name='a' #!;body_a='a';body_b='bob';damping=1", "has that name"},
      });
  EXPECT_EQ(with_bob("[[body]]\nmass=1\nname='côté gauche-2'").bodies[2].name, "côté gauche-2");
}

TEST(Refusals, OfSprings) {
  expect_refusals(
      kBob,
      {
          {"[[spring]];body_a='bbo' #!;body_b='world'", "unknown body 'bbo'; did you mean 'bob'?"},
          {"[[spring]];body_a='bob';body_b='bob' #!;stiffness=1", "joins 'bob' to itself"},
          {"[[spring]] #!;body_a='bob'", "needs 'body_b'"},
          {"[[spring]] #!;body_a='bob';body_b='world'", "needs 'stiffness' or 'frequency'"},
          {"kind='static';[[spring]];body_a='bob';body_b='world';frequency=1 #!", "a dynamic body"},
      });
  expect_refusals(
      kBob + "[[spring]];" + kSpringEnds,
      {
          {"stifness=1 #!", "unknown key 'stifness' in [[spring]]; did you mean 'stiffness'?"},
          {"stiffness=-1 #!;damping_ratio=1", "stiffness must not be negative"},
          {"frequency=1e4000 #!", "out of range"},
          {"frequency=-1 #!", "frequency must not be negative"},
          {"stiffness=1;frequency=1 #!", "not both"},
          {"stiffness=1;damping_ratio=-1 #!", "must not be negative"},
          {"stiffness=0;damping_ratio=1 #!", "needs a stiffness"},
          {"damping=-1 #!", "damping must not be negative"},
          {"damping=1;rest_length=-1 #!", "rest_length must not be negative"},
          {"damping=1;break_force=-1 #!", "break_force must not be negative"},
          {"damping=1;damper='isotropc' #!", "did you mean 'isotropic'?"},
          {"damping=1;clamp_a=[0,1,0] #!", "a clamp needs a rest_length"},
          {"damping=1;rest_length=1;clamp_b=[0,0,0] #!", "no direction"},
          {"damping=1;rest_length=1;clamp_torque=1 #!", "without clamp_a or clamp_b"},
          {"damping=1;rest_length=1;clamp_force=0 #!", "without clamp_a or clamp_b"},
      });
}

TEST(Refusals, OfRowsAndHinges) {
  expect_refusals(
      kBob + "[[row]];" + kSpringEnds,
      {
          {"linear=[0,0,0] #!", "axis is zero"},
          {"linear=[1,0,0];distance=true #!", "not both"},
          {"distance=false #!", "distance = true"},
          {"distance=true;target=-1 #!", "target must not be negative"},
          {"distance=true;stiffness=1 #!", "model = \"force_spring\""},
          {"distance=true;damping=1 #!", "model = \"force_spring\""},
          {"distance=true;min_force=2 #!;max_force=1", "min_force (2) is above max_force (1)"},
          {"distance=true;restitution=1.5 #!", "from 0 to 1"},
          {"distance=true;bounce_threshold=1 #!", "without a restitution"},
          {"distance=true;model='force_spring';restitution=1 #!", "on a spring row"},
          {"distance=true;model='force_based';keep_bias=true #!", "on a spring row"},
          {"distance=true;model='ForceBased' #!", "did you mean 'force_based'?"},
          {"angular=[0,0,1];anchor_b=[1,0,0] #!", "on an angular row"},
          {"angular=[0,0,1];target=2e6 #!", "target must be from -1000000 to 1000000"},
      });
  expect_refusals(kBob + "[[hinge]];" + kSpringEnds + "axis=[0,0,1];",
                  {
                      {"max_angle=3.1416 #!", "from -pi to pi"},
                      {"min_angle=1 #!;max_angle=0", "min_angle (1) is above max_angle (0)"},
                      {"restitution=1 #!", "without min_angle or max_angle"},
                      {"max_torque=-1 #!", "max_torque must not be negative"},
                      {"min_torque=2 #!;max_torque=1", "min_torque (2) is above max_torque (1)"},
                      {"model='hard';stiffness=1 #!", "hard model"},
                  });
}

TEST(Refusals, OfDeformables) {
  expect_refusals(kJelly + "density=1;",
                  {
                      {"box=[1,0,1] #!", "sizes must be above 0"},
                      {"box=[1,1,1];cells=[1,0,1] #!", "at least 1 cell"},
                      {"box=[1,1,1];cells=[2000000000,2000000000,2000000000] #!", "too many"},
                      {"box=[1,1,1];tetrahedra=[] #!", "goes with 'particles'"},
                      {"particles=[] #!", "no particles"},
                  });
  expect_refusals(kJelly + "particles=[[0,0,0],[1,0,0],[0,1,0],[0,0,1],[0.1,0.2,0.7]];",
                  {
                      {"tetrahedra=[[0,1,2,3],;[1,2,3,4]] #!", "tetrahedron 1 is flat"},
                      {"tetrahedra=[[0,1,2,3],;[0,1,2,5]] #!", "tetrahedron 1 names particle 5"},
                      {"tetrahedra=[[0,1,2,3],;[3,1,2,0]] #!", "the corners of an earlier one"},
                      {"tetrahedra=[[0,1,2]] #!", "a list of 4 whole numbers"},
                      {"tetrahedra=[[0,1,2,3]];density=1 #!", "particle 4 is in no tetrahedron"},
                      {"mass_per_particle=0 #!", "must be above 0"},
                  });
  expect_refusals(kJelly + "box=[1,1,1];density=1;",
                  {
                      {"mass_per_particle=1 #!", "not both"},
                      {"youngs_modulus=0 #!", "must be above 0"},
                      {"poisson_ratio=0.5 #!", "below 0.5"},
                      {"poisson_ratio=-0.1 #!", "at least 0"},
                      {"poisson=0.1 #!", "did you mean 'poisson_ratio'?"},
                      {"track=[8] #!", "from 0 to 7"},
                      {"track=[1,1] #!", "twice"},
                      {"pin=[{min=[0,0,0],max=[1,1,1]},;{min=[1,1,1],max=[2,2,2]}] #!",
                       "catches no particle; in the world they start at x -0.5 to 0.5"},
                      {"pin=[{min=[1,0,0],max=[0,1,1]}] #!", "min above its max"},
                      {"[[deformable.pin]];min=[0,0,0];maks=[1,1,1] #!", "did you mean 'max'?"},
                  });
}

TEST(Refusals, OfContact) {
  expect_refusals(
      kBob,
      {{"radius=1;friction=-1 #!;[contact]", "friction must not be negative"},
       {"radius=1;friction=1001 #!;[contact]", "friction must be from 0 to 1000"},
       {"radius=1;restitution=1.01 #!;[contact]", "restitution must be from 0 to 1"},
       {"friction=1 #!;[contact]", "no effect on a body with no radius, box or capsule"},
       {"radius=1;capsule={radius=1,length=1} #!", "give 'radius' or 'capsule', not both"},
       {"capsule={radius=1} #!", "needs 'length'"},
       {"capsule={radius=1,length='-4/3'} #!", "must be above 0"},
       {"[contact];bounce_threshold=-1 #!", "must not be negative"},
       {"[contact];friction=1 #!", "it belongs under [[body]]"},
       {"[contact];ignore=['bob','world'] #!", "expected a list of 2 names"},
       {"[contact];ignore=[['bob','bob']] #!", "with itself"},
       {"[contact];ignore=[;['bob','bop'], #!;]", "no body, deformable or collider; did you mean"},
       {"[[contact]] #!", "expected a table, written [contact]"}});
  expect_refusals("[solver];duration=1;method='rk4';",
                  {{"[contact] #!", "cannot solve a scene with [contact]"}});
  expect_refusals(
      "[solver];duration=1;method='radau';[[deformable]];name='j';box=[1,1,1];",
      {{"density=1;[[collider]] #!;shape='sphere';radius=1", "unless it has the table [contact]"}});
}

TEST(Refusals, OfColliders) {
  expect_refusals(kBob,
                  {{"[[collider]] #!;shape='plane';normal=[0,1,0]", "add the table [contact]"}});
  expect_refusals(
      kJelly + "box=[1,1,1];density=1;",
      {
          {"[[collider]] #!;shape='plane'", "a plane needs 'normal'"},
          {"[[collider]];shape='plane';normal=[0,0,0] #!", "no direction"},
          {"[[collider]];shape='sphere';radius=0 #!", "must be above 0"},
          {"[[collider]];shape='sphere';radius=1;length=1 #!", "no effect on a sphere"},
          {"[[collider]];shape='box';size=[1,1,1];friction=-1 #!", "must not be negative"},
          {"[[collider]];shape='grid';spacing=1;counts=[2,2,1] #!;values=[0,0,0,0]", "at least 2"},
          {"[[collider]];shape='grid';spacing=1;counts=[2,2,2];values=[0] #!", "8 values"},
      });
}

TEST(Refusals, OfKicksAndExpectations) {
  expect_refusals(kBob + "[[kick]];impulse=[1,0,0];",
                  {
                      {"time=0;body='world' #!", "only a dynamic body"},
                      {"body='bob';time=-1 #!", "must not be negative"},
                      {"body='bob';time=1e30 #!", "substeps away"},
                      {"body='bob';time=0;anchor=[1,0,0] #!", "on a point"},
                  });
  expect_refusals(kBob + "[[expect]];column='bob.x';value=0;",
                  {
                      {"within=1;time=0.12 #!", "between frames; the nearest is time = \"7/60\""},
                      {"within=1;time=1.05 #!", "past the end"},
                      {"time=1;within=-1 #!", "must not be negative"},
                  });
}

TEST(Refusals, OfScenesMadeInCode) {
  Scene scene{.solver = {.duration = 1}};
  scene.springs.push_back({.name = "tie", .body_b = scene.add({.name = "bob", .mass = 1})});
  const auto verdict = [&] { return refusal_of([&] { check_scene(scene); }); };
  EXPECT_EQ(verdict(), "accepted");
  scene.springs[0].body_b = 2;
  EXPECT_EQ(verdict(), "spring 'tie': there is no body 2");
  scene.bodies[kWorld].position.x = 1;
  EXPECT_THAT(verdict(), HasSubstr("'world' at the origin"));
}

}  // namespace
}  // namespace validation
