// Hooke beside Debian's CalculiX, on a mesh that another project made.

#include "solvers/engines/calculix.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <filesystem>
#include <tuple>

#include "analysis/strain.hpp"
#include "formats/toml/read_scene.hpp"
#include "solvers/statics.hpp"
#include "solvers/trajectory.hpp"

namespace validation {
namespace {

// A steel beam, held at one end. It strains so little that both materials are Hooke's law.
class BesideCalculix : public testing::Test {
 protected:
  void SetUp() override {
    const std::filesystem::path mesh = std::filesystem::path(std::getenv("HOOKE_SOURCE")) /
                                       "../shared/public/meshes/chrono-beam.ele";
    if (!exists(mesh)) GTEST_SKIP() << "the public mesh " << mesh << " is not there";
    if (!Calculix::is_installed()) GTEST_SKIP() << "ccx is not installed";
    scene_ = parse_scene(
        fmt::format("[solver]\nduration = 1\ngravity = [-9.81, 0, -3]\n[[deformable]]\nname = 'b'\n"
                    "mesh = '{}'\ndensity = 7850\nyoungs_modulus = 2e11\n"
                    "pin = [{{ min = [-9, -9, -9], max = [9, 0, 9] }}]\n",
                    mesh.string()),
        "s.toml");
    const std::vector<Vector>& nodes = scene_.deformables[0].mesh.nodes;
    tip_ = std::ranges::max_element(nodes, {}, &Vector::y) - nodes.begin();
  }

  [[nodiscard]] Triple<double> moved(const Frame& frame) const {
    return rounded(frame.particles[0][tip_].position -
                   precise(scene_.deformables[0].mesh.nodes[tip_]));
  }

  static double length(const Triple<double>& v) { return std::sqrt(dot(v, v)); }

  Scene scene_;
  std::size_t tip_ = 0;
};

// CalculiX's step is linear, and Hooke's tip also draws in, by a share of about its slope.
TEST_F(BesideCalculix, BothElementsSagAlike) {
  for (const ElementKind element : {ElementKind::linear, ElementKind::quadratic}) {
    const Triple<double> theirs = Calculix(scene_, tip_, element == ElementKind::quadratic).sag();
    const Triple<double> ours = moved(SceneAtRest(scene_, {.element = element}).frame());
    EXPECT_LT(length(ours - theirs) / length(theirs), 2 * length(theirs) + 2e-6);
  }
}

// Lumping lowers ω by about (k h)²/24, for a wave number k and elements of size h. With elements
// an eighth of the beam long, that is under 1% only for the first bending each way.
TEST_F(BesideCalculix, FrequenciesAgree) {
  for (const auto& [element, count, within] :
       {std::tuple{ElementKind::linear, 2, 1e-2}, {ElementKind::quadratic, 4, 1e-4}}) {
    const std::vector<double> theirs =
        Calculix(scene_, tip_, element == ElementKind::quadratic).frequencies(count);
    const std::vector<reference::Mode> ours =
        SceneAtRest(scene_, {.element = element}).modes(count);
    ASSERT_EQ(theirs.size(), ours.size());
    for (std::size_t i = 0; i < ours.size(); ++i)
      EXPECT_NEAR(frequency_of(ours[i]) / theirs[i], 1, within) << i;
  }
}

// One period of the first mode, in which the tip swings to twice its sag.
TEST_F(BesideCalculix, RadauSwingsAsItsDynamicsDo) {
  constexpr int kFrames = 12;
  const double frequency = frequency_of(SceneAtRest(scene_, {}).modes(1)[0]);
  Settings& settings = scene_.solver;
  settings.dt = Number(1) / std::lround(kFrames * frequency);
  settings.duration = kFrames * settings.dt;
  settings.substeps = 8;
  const std::vector<Triple<double>> theirs = Calculix(scene_, tip_).motion(settings);
  settings.method = Method::radau;
  settings.substeps = 2;
  const Trajectory ours = record(kFixedSolver, scene_);
  double swing = 0;
  double gap = 0;
  for (int i = 0; i < kFrames; ++i) {
    swing = std::max(swing, length(theirs[i]));
    gap = std::max(gap, length(moved(ours.frames.at(i + 1)) - theirs[i]));
  }
  RecordProperty("share", fmt::format("{:.3g}", gap / swing));
  EXPECT_LT(gap / swing, 0.01);
}

}  // namespace
}  // namespace validation
