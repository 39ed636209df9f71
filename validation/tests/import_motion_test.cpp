// MuJoCo, at a small step on a model's own file, against the exact motion of its import.

#ifdef HOOKE_HAS_MUJOCO

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "formats/robot/import_robot.hpp"
#include "formats/robot/mujoco_compiler.hpp"
#include "formats/text_file.hpp"
#include "formats/toml/read_scene.hpp"
#include "formats/toml/write_scene.hpp"
#include "scene/joints.hpp"
#include "solvers/exact.hpp"

namespace validation {
namespace {

constexpr double kAgreement = 1e-5;  // m

struct Model {
  std::string file;
  std::optional<Vector> gravity;  ///< for one that would otherwise stand still
  std::string twin;               ///< what MuJoCo reads, if it cannot read the file
  double lasts = 1;               ///< at least, before a limit or a contact acts

  std::map<std::string, double> pose;
  double step = 1e-4;  ///< MuJoCo's, whose RK4 is of order 2 on a ball joint

  friend void PrintTo(const Model& model, std::ostream* out) { *out << model.file; }
};

std::filesystem::path path_of(const std::string& file) {
  const std::filesystem::path root = std::getenv("HOOKE_SOURCE");
  const bool is_public = file.find('-') != std::string::npos;
  return root / (is_public ? "../shared/public/models" : "validation/tests/robots") / file;
}

// MuJoCo fixes a URDF file's root, so the import does too.
Scene imported(const Model& model) {
  const std::filesystem::path file = path_of(model.file);
  Scene scene = parse_scene(
      to_toml(import_robot(file, {.fixed_base = file.extension() == ".urdf", .pose = model.pose})),
      file);
  scene.solver.gravity = model.gravity.value_or(scene.solver.gravity);
  return scene;
}

// Without its meshes. A URDF file's fixed links are kept apart, and its links do not collide.
std::string original_text(const Model& model) {
  std::string text = read_file(path_of(model.twin.empty() ? model.file : model.twin));
  for (const std::string tag : {"visual", "collision"}) {
    const std::string end = fmt::format("</{}>", tag);
    for (std::size_t at = 0; (at = text.find("<" + tag, at)) != std::string::npos;) {
      const std::size_t length = text.find(end, at) + end.size() - at;
      if (text.substr(at, length).find("<mesh") == std::string::npos) {
        at += length;
      } else {
        text.erase(at, length);
      }
    }
  }
  return replaced(text, "</robot>",
                  "<mujoco><compiler fusestatic='false'/><option><flag "
                  "contact='disable'/></option></mujoco></robot>");
}

/// For each frame and each body with mass, its centre and three points 10 cm from it.
using Tracks = std::vector<std::map<std::string, std::array<PreciseVector, 4>>>;

std::array<PreciseVector, 4> marks(const PreciseVector& centre, const Rotation<Precise>& now,
                                   const Rotation<Precise>& at_first) {
  std::array<PreciseVector, 4> all{centre, centre, centre, centre};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    PreciseVector arm;
    arm[axis] = 0.1;
    all[axis] += rotate(now * inverse(at_first), arm);
  }
  return all;
}

bool limit_or_contact_acts(const mjData& data) {
  for (int row = 0; row < data.nefc; ++row) {
    if (data.efc_type[row] >= mjCNSTR_LIMIT_JOINT && std::abs(data.efc_force[row]) > 1e-6)
      return true;
  }
  return false;
}

Tracks run_mujoco(const Model& given, const Settings& solver) {
  mujoco::throw_on_errors<std::runtime_error>();
  std::string error;
  const mujoco::Model model = mujoco::try_to_compile(original_text(given), error);
  if (!model) throw std::runtime_error(error);
  model->opt.integrator = mjINT_RK4;
  model->opt.timestep = given.step;
  model->opt.tolerance = 1e-14;
  for (std::size_t i = 0; i < 3 && given.gravity; ++i)
    model->opt.gravity[i] = (*given.gravity)[i].to_double();
  const mujoco::Data data(mj_makeData(model.get()), mj_deleteData);
  for (const auto& [name, value] : given.pose)
    data->qpos[model->jnt_qposadr[mj_name2id(model.get(), mjOBJ_JOINT, name.c_str())]] = value;
  std::map<std::ptrdiff_t, Rotation<Precise>> at_first;
  Tracks tracks;
  while (std::ssize(tracks) <= solver.frames()) {
    mj_kinematics(model.get(), data.get());
    tracks.emplace_back();
    for (std::ptrdiff_t id = 1; id < model->nbody; ++id) {
      if (model->body_mass[id] == 0) continue;
      const char* name = mj_id2name(model.get(), mjOBJ_BODY, static_cast<int>(id));
      const mjtNum* p = data->xipos + 3 * id;
      const mjtNum* q = data->xquat + 4 * id;
      const Rotation<Precise> turn{q[0], q[1], q[2], q[3]};
      tracks.back()[name != nullptr ? name : fmt::format("body{}", id)] =
          marks({p[0], p[1], p[2]}, turn, at_first.emplace(id, turn).first->second);
    }
    for (long step = std::lround(solver.dt.to_double() / given.step); step > 0; --step) {
      mj_step(model.get(), data.get());
      if (limit_or_contact_acts(*data)) return tracks;
    }
  }
  return tracks;
}

double largest_gap(const Tracks::value_type& a, const Tracks::value_type& b) {
  Precise gap;
  for (const auto& [name, points] : a) {
    for (std::size_t i = 0; i < points.size(); ++i) gap = max(gap, norm(points[i] - b.at(name)[i]));
  }
  return gap.to_double();
}

double disagreement(const Tracks& tracks, Scene scene, Digits digits = Digits::six) {
  scene.solver.duration = scene.solver.dt * (tracks.size() - 1);
  const Trajectory exact = record_exact(scene, 1, digits);
  double worst = 0;
  for (std::size_t frame = 0; frame < tracks.size(); ++frame) {
    Tracks::value_type own;
    for (std::size_t i = 0; i < scene.bodies.size(); ++i) {
      const BodyState& body = exact.frames.at(frame).bodies.at(i);
      own[scene.bodies[i].name] =
          marks(body.position, body.orientation, precise(scene.bodies[i].orientation));
    }
    const double gap = largest_gap(tracks[frame], own);
    if (!(gap <= worst)) worst = gap;
  }
  return worst;
}

// The scene with a change to each body that leaves its joints where they are.
Scene with_each_body(Scene scene, const std::function<void(Body&)>& change) {
  for (Joint& joint : scene.joints) joint = in_the_world(scene, joint);
  for (Body& body : scene.bodies) {
    if (body.is_dynamic()) change(body);
  }
  for (Joint& joint : scene.joints) joint = placed(scene, joint);
  return scene;
}

class ImportedMotion : public testing::TestWithParam<Model> {};

TEST_P(ImportedMotion, IsMujocos) {
  const Model& model = GetParam();
  if (!std::filesystem::exists(path_of(model.file)))
    GTEST_SKIP() << path_of(model.file) << " is absent";
  const Scene scene = imported(model);
  const Tracks tracks = run_mujoco(model, scene.solver);
  const double span = (scene.solver.dt * (tracks.size() - 1)).to_double();
  const double travel = largest_gap(tracks.front(), tracks.back());
  const double gap = disagreement(tracks, scene, Digits::nine);
  const double planted = disagreement(tracks, with_each_body(scene, [](Body& body) {
                                        body.inertia = Number("1.01") * body.inertia.value();
                                      }));
  fmt::print("{}: {:.2g} m apart over {} s and {:.2g} m of motion; {:.2g} m with 1% more inertia\n",
             model.file, gap, span, travel, planted);
  EXPECT_GE(span, model.lasts);
  EXPECT_GT(travel, 0.1);
  EXPECT_LE(gap, kAgreement);
  EXPECT_GT(planted, 10 * kAgreement);
}

INSTANTIATE_TEST_SUITE_P(
    Models, ImportedMotion,
    testing::Values(Model{.file = "bullet-cartpole.urdf", .pose = {{"cart_to_pole", 0.3}}},
                    Model{.file = "bullet-iiwa.urdf", .gravity = Vector{"0.05", "0.05", "-9.81"}},
                    Model{"chrono-r2d2.urdf", Vector{"-0.5", 5, "-9.81"}},
                    Model{.file = "mujoco-pendulum.xml", .step = 2e-5}, Model{"branches.urdf"},
                    Model{.file = "gimbal.urdf", .twin = "gimbal.xml"}, Model{"springs.xml"},
                    Model{"loops.xml"}, Model{.file = "shapes.xml", .lasts = 0.3}));

TEST(ImportedMotionCheck, FailsWithTransposedInertiaFrames) {
  const Model model{.file = "gimbal.urdf", .twin = "gimbal.xml"};
  const Scene scene = with_each_body(
      imported(model), [](Body& body) { body.orientation = inverse(body.orientation); });
  EXPECT_GT(disagreement(run_mujoco(model, scene.solver), scene), 100 * kAgreement);
}

}  // namespace
}  // namespace validation

#endif
