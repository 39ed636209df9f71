// The reference, restarted from a frame.

#include "solvers/reference_step.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "formats/toml/read_scene.hpp"
#include "solvers/trajectory.hpp"

namespace validation {
namespace {

// Kicks fall at the start, on a frame's first substep and inside a frame.
const std::string kSprung = R"(
body = [
  { name = "crank", kind = "kinematic", velocity = [0.1, 0, 0], angular_velocity = [0, 0, 3] },
  { name = "box", mass = 1, box = [0.1, 0.2, 0.3], position = [1, 0, 0], damping_factor = 0.99 }]
spring = [
  { body_a = "crank", body_b = "box", anchor_a = [0.2, 0, 0], anchor_b = [0, 0.1, 0], rest_length = 0.8, stiffness = 50 },
  { body_a = "world", body_b = "box", rest_length = 1, stiffness = 20, break_force = 2 }]
kick = [
  { body = "box", time = 0, impulse = [0, 0, 0.1] },
  { body = "box", time = 0.1, impulse = [3, 0, 0], anchor = [0, 0.1, 0] },
  { body = "box", time = 0.21, impulse = [0, 1, 0] }]
[solver]
duration = 0.3
substeps = 4
gravity = [0, -9.81, 0]
)";

const std::string kJointed = R"(
body = [
  { name = "door", mass = 1, box = [1, 2, 0.1], position = [0.5, 0, 0], orientation = [4, 1, 0, 0] },
  { name = "ball", mass = 1, position = [0, 0.05, 3], velocity = [0, -1, 0] },
  { name = "wheel", mass = 1, radius = 1, position = [5, 0, 0], angular_velocity = [0, 0, 60] }]
hinge = [
  { body_a = "world", body_b = "door", anchor_b = [-0.5, 0, 0], axis = [0, 1, 0], max_angle = 0.2, restitution = 0.5 },
  { body_a = "world", body_b = "wheel", anchor_a = [5, 0, 0], axis = [0, 0, 1], stiffness = 0.5 }]
row = [
  { body_a = "world", body_b = "ball", linear = [0, 1, 0], min_force = 0, restitution = 0.8 },
  { body_a = "world", body_b = "wheel", angular = [0, 0, 1], target = 6, max_force = 0, restitution = 1 }]
kick = [{ body = "door", time = 0.05, impulse = [0, 0, -2] }]
[solver]
duration = 0.3
substeps = 4
)";

// Two bodies part by over half a turn a substep; one starts the far way round; one tumbles.
const std::string kWound = R"(
body = [
  { name = "a", mass = 1, radius = 1 },
  { name = "b", mass = 2, radius = 1 },
  { name = "far", mass = 1, radius = 1, orientation = [1, 0, 0, -2], angular_velocity = [0, 0, 9] },
  { name = "top", mass = 1, radius = 1, angular_velocity = [3, 0, 30] }]
row = [
  { body_a = "a", body_b = "b", angular = [0, 0, 1], target = 100 },
  { body_a = "world", body_b = "far", angular = [0, 0, 1], target = 5, max_force = 0, restitution = 1 },
  { body_a = "world", body_b = "far", angular = [0, 0, -2], target = -3, max_force = 0 },
  { body_a = "world", body_b = "top", angular = [1, 0, 0], model = "force_spring", stiffness = 0.1 }]
[solver]
duration = 0.3
substeps = 4
)";

const std::string kSoft = R"(
body = [{ name = "ball", mass = 0.5, radius = 0.05, position = [0, 0.27, 0], velocity = [0, -2, 0] }]
collider = [{ shape = "plane", normal = [0, 1, 0], friction = 0.5 }]
deformable = [
  { name = "jelly", box = [0.2, 0.2, 0.2], position = [0, 0.11, 0], velocity = [0.3, -1, 0], density = 1000 }]
[solver]
duration = 0.1
)";

std::vector<Precise> numbers_of(const Frame& frame) {
  std::vector<Precise> all{frame.time};
  const auto add = [&](const PreciseVector& v) { all.insert(all.end(), {v.x, v.y, v.z}); };
  for (const BodyState& body : frame.bodies) {
    const Rotation<Precise>& q = body.orientation;
    all.insert(all.end(), {q.w, q.x, q.y, q.z});
    for (const PreciseVector& v : {body.position, body.velocity, body.angular_velocity}) add(v);
  }
  for (const auto& body : frame.particles) {
    for (const ParticleState& particle : body) {
      add(particle.position);
      add(particle.velocity);
    }
  }
  for (const SpringState& spring : frame.springs)
    all.insert(all.end(), {spring.force, spring.broken ? spring.break_time : Precise(-1)});
  for (const JointState& joint : frame.joints)
    all.insert(all.end(), {joint.angle, joint.force, joint.torque});
  for (const auto* list :
       {&frame.row_forces, &frame.collider_forces, &frame.row_angles, &frame.joint_angles})
    all.insert(all.end(), list->begin(), list->end());
  return all;
}

// From the last frame to the first, so that nothing can be left over from the step before.
void expect_repeats(const std::string& text, bool fifty_digits) {
  const Scene scene = parse_scene(text, "s.toml");
  const auto frames = record(fifty_digits ? kReferenceSolver : kDoubleSolver, scene).frames;
  ASSERT_GT(frames.back().events.count, 0U);
  ReferenceStepper stepper(scene, fifty_digits);
  for (const std::size_t stride : {1U, 3U}) {
    for (std::size_t end = frames.size() - 1; end >= stride; --end) {
      const Frame& start = frames[end - stride];
      const Frame found = stepper.step_from(start, static_cast<std::int64_t>(stride));
      EXPECT_EQ(found.index, frames[end].index);
      EXPECT_TRUE(numbers_of(found) == numbers_of(frames[end])) << "frame " << end;
      EXPECT_EQ(found.events.count, frames[end].events.count);
    }
  }
}

TEST(ReferenceStepper, RepeatsTheReferencesOwnFramesToTheBit) {
  for (const bool fifty_digits : {false, true}) {
    for (const std::string method : {"xpbd", "symmetric", "explicit", "sdirk2", "rk4"}) {
      SCOPED_TRACE(method);
      expect_repeats(std::string(kSprung).append("method = '" + method + "'"), fifty_digits);
    }
    expect_repeats(kJointed, fifty_digits);
    expect_repeats(kWound, fifty_digits);
    expect_repeats(kSoft, fifty_digits);
  }
}

// 10⁻¹² is far above one frame's rounding, about 2⁻⁶⁴/h², and far below any mistake in the state.
TEST(ReferenceStepper, FollowsTheFixedPointSolverFrameByFrame) {
  for (const std::string& text : {kSprung, kJointed, kWound, kSoft}) {
    const Scene scene = parse_scene(text, "s.toml");
    const auto frames = record(kFixedSolver, scene).frames;
    ReferenceStepper stepper(scene, true);
    for (std::size_t i = 1; i < frames.size(); ++i) {
      const std::vector<Precise> found = numbers_of(stepper.step_from(frames[i - 1], 1));
      const std::vector<Precise> wanted = numbers_of(frames[i]);
      ASSERT_EQ(found.size(), wanted.size());
      for (std::size_t k = 0; k < found.size(); ++k) {
        EXPECT_LT((abs(found[k] - wanted[k]) / (1 + abs(wanted[k]))).to_double(), 1e-12)
            << "frame " << i << ", number " << k;
      }
    }
  }
}

TEST(ReferenceStepper, StartsWithTheTurnsThatTheFixedPointSolverDoes) {
  const Scene scene = parse_scene(kWound, "s.toml");
  for (const Solver* solver : {&kFixedSolver, &kReferenceSolver, &kFloatSolver}) {
    const auto frames = record(*solver, scene).frames;
    EXPECT_NEAR(frames.front().row_angles[1].to_double(), 2 * std::atan2(2, -1), 1e-5);
    EXPECT_NEAR(frames.front().row_angles[2].to_double(), -2 * std::atan2(2, -1), 1e-5);
    EXPECT_NEAR(frames.back().row_angles[0].to_double(), 100, 1e-4);
    EXPECT_LT(abs(frames.back().row_angles[3]), Precise::pi());
  }
}

TEST(ReferenceStepper, RefusesAFrameOfAnotherScene) {
  const Scene scene = parse_scene(kSprung, "s.toml");
  ReferenceStepper stepper(scene, false);
  const Frame foreign = record(kDoubleSolver, parse_scene(kSoft, "s.toml")).frames[0];
  EXPECT_THROW(stepper.step_from(foreign, 1), std::invalid_argument);
  EXPECT_THROW(stepper.step_from(record(kDoubleSolver, scene).frames[0], 0), std::invalid_argument);
}

}  // namespace
}  // namespace validation
