// The library's contacts against the reference's, each frame from the library's own state.

#include <gtest/gtest.h>

#include <cstdlib>

#include "contact_scenes.hpp"
#include "formats/toml/read_scene.hpp"
#include "solvers/reference_step.hpp"
#include "solvers/trajectory.hpp"

namespace validation {
namespace {

// A frame has at most 2 substeps of 2 · 132 sweeps, and a body at most 16 contacts. Each rounds by
// 2⁻⁶⁰ of a metre, which is at worst 480 times that in m/s (method.md, "The rounding bound").
// A lever of 5 cm makes that 20 times as much in rad/s.
constexpr double kTwinRounding = 2 * 2 * 132 * 16 * 0x1p-60 * 480 * 20;

void expect_close(const PreciseVector& a, const PreciseVector& b, const char* what) {
  EXPECT_LT(norm(a - b).to_double(), kTwinRounding) << what;
}

void expect_same_motion(const Frame& twin, const Frame& fixed) {
  for (std::size_t i = 0; i < fixed.bodies.size(); ++i) {
    const BodyState& a = twin.bodies[i];
    const BodyState& b = fixed.bodies[i];
    expect_close(a.position, b.position, "a body's position");
    expect_close({a.orientation.x, a.orientation.y, a.orientation.z},
                 {b.orientation.x, b.orientation.y, b.orientation.z}, "an orientation");
    expect_close(a.velocity, b.velocity, "a body's velocity");
    expect_close(a.angular_velocity, b.angular_velocity, "an angular velocity");
  }
  for (std::size_t d = 0; d < fixed.particles.size(); ++d) {
    for (std::size_t i = 0; i < fixed.particles[d].size(); ++i) {
      const ParticleState& a = twin.particles[d][i];
      const ParticleState& b = fixed.particles[d][i];
      expect_close(a.position, b.position, "a particle's position");
      expect_close(a.velocity, b.velocity, "a particle's velocity");
    }
  }
  EXPECT_EQ(twin.events, fixed.events);
}

void expect_same_forces(const Frame& twin, const Frame& fixed, const Precise& h) {
  for (std::size_t i = 0; i < fixed.pins.size(); ++i)
    expect_close(h * twin.pins[i].force, h * fixed.pins[i].force, "a pin's impulse");
  // Rounding decides whether a contact that only just touches is listed.
  const auto firm = [&](std::vector<ContactState> contacts) {
    std::erase_if(contacts,
                  [&](const ContactState& c) { return h * norm(c.force) < kTwinRounding; });
    return contacts;
  };
  const std::vector<ContactState> a = firm(twin.contacts);
  const std::vector<ContactState> b = firm(fixed.contacts);
  ASSERT_EQ(a.size(), b.size());
  for (std::size_t i = 0; i < a.size(); ++i) {
    ASSERT_TRUE(a[i].a == b[i].a && a[i].b == b[i].b && a[i].features == b[i].features) << i;
    expect_close(h * a[i].force, h * b[i].force, "a contact's impulse");
    expect_close(a[i].arm, b[i].arm, "a contact's arm");
    expect_close(a[i].point, b[i].point, "a contact's point");
    expect_close(a[i].normal, b[i].normal, "a contact's normal");
    expect_close(a[i].velocity, b[i].velocity, "a contact's velocity");
  }
}

/// Returns how many contacts were struck or bore a force.
std::uint64_t expect_twins(const std::string& text, int frames, const char* method = "xpbd") {
  const Scene scene = parse_scene(
      fmt::format("{}{}[contact]\n[solver]\ngravity = [0, -9.81, 0]\ndt = '1/240'\nsubsteps = 2\n"
                  "duration = '{}/240'\nmethod = '{}'\n",
                  text, contact_scenes::kFloor, frames, method),
      "s.toml");
  const std::vector<Frame> run = record(kFixedSolver, scene).frames;
  ReferenceStepper stepper(scene, true);
  std::uint64_t contacts = run.back().events.count;
  for (std::size_t i = 1; i < run.size() && !testing::Test::HasFailure(); ++i) {
    SCOPED_TRACE(testing::Message() << "frame " << i << " of\n" << text);
    const Frame twin = stepper.step_from(run[i - 1], 1);
    expect_same_motion(twin, run[i]);
    expect_same_forces(twin, run[i], Precise(1) / 480);
    contacts += twin.contacts.size();
  }
  return contacts;
}

/// HOOKE_ROUNDS asks for a longer search.
unsigned throws() {
  const char* asked = std::getenv("HOOKE_ROUNDS");
  return asked != nullptr ? static_cast<unsigned>(std::stoul(asked)) : 4;
}

TEST(ContactTwin, AgreesWhereFacesEdgesAndCentresCoincide) {
  for (const contact_scenes::Named& scene : contact_scenes::tidy())
    EXPECT_GT(expect_twins(scene.text, 20), 0U) << scene.name;
}

TEST(ContactTwin, AgreesOnRandomThrows) {
  constexpr std::array kMethods{"xpbd", "symmetric", "explicit"};
  std::uint64_t rigid = 0;
  std::uint64_t soft = 0;
  for (unsigned seed = 0; seed < throws(); ++seed) {
    rigid += expect_twins(contact_scenes::Throw(seed, false).scene(8, 0), 20, kMethods[seed % 3]);
    soft += expect_twins(contact_scenes::Throw(seed, false).scene(3, 2), 10);
  }
  EXPECT_GT(rigid, 0U);
  EXPECT_GT(soft, 0U);
}

}  // namespace
}  // namespace validation
