#include "solvers/trajectory.hpp"

#include <algorithm>
#include <set>

#include "solvers/memory_limit.hpp"

namespace validation {
namespace {

std::size_t frame_bytes(const Scene& scene) {
  std::size_t bytes = sizeof(Frame) + scene.bodies.size() * sizeof(BodyState) +
                      (scene.springs.size() + scene.rows.size()) * sizeof(SpringState) +
                      scene.joints.size() * sizeof(JointState);
  for (const Deformable& body : scene.deformables)
    bytes += body.mesh.nodes.size() * sizeof(ParticleState);
  if (!scene.contact) return bytes;
  // A guess: a box in a pile bears on four points, and one particle in four touches something.
  std::size_t contacts = 0;
  for (const Body& body : scene.bodies) contacts += body.is_dynamic() && body.has_shape() ? 4U : 0U;
  for (const Deformable& body : scene.deformables) contacts += body.mesh.nodes.size() / 4;
  return bytes + contacts * sizeof(ContactState) + scene.bodies.size() * sizeof(PreciseVector);
}

class Recorder : public FrameSink {
 public:
  Recorder(Trajectory& trajectory, std::int64_t stride) : trajectory_(trajectory), stride_(stride) {
    const Scene& scene = *trajectory.scene;
    also_.insert(scene.solver.frames());
    for (const Expectation& expected : scene.expectations)
      also_.insert((expected.time / scene.solver.dt).nearest());
    const auto between_strides = std::count_if(
        also_.begin(), also_.end(), [&](std::int64_t index) { return index % stride != 0; });
    require_memory(scene, scene.solver.frames() / stride + 1 + between_strides, frame_bytes(scene));
  }

  [[nodiscard]] bool wants(std::int64_t index) const override {
    return index % stride_ == 0 || also_.contains(index);
  }
  void accept(Frame frame) override { trajectory_.frames.push_back(std::move(frame)); }
  void warn(const std::string& message) override { trajectory_.warnings.push_back(message); }

 private:
  Trajectory& trajectory_;
  std::int64_t stride_;
  std::set<std::int64_t> also_;
};

}  // namespace

const Frame& Trajectory::frame_at(const Number& time) const {
  const Number index = time / scene->solver.dt;
  const auto found = std::partition_point(frames.begin(), frames.end(), [&](const Frame& frame) {
    return Number(frame.index) < index;
  });
  if (found == frames.end() || Number(found->index) != index)
    throw std::out_of_range("no frame was kept at t = " + time.text());
  return *found;
}

Trajectory record_afresh(const Solver& solver, const Scene& scene, std::int64_t stride) {
  Trajectory trajectory{.scene = std::make_shared<const Scene>(scene)};
  Recorder sink(trajectory, stride);
  solver.run(scene, sink);
  return trajectory;
}

Trajectory record(const Solver& solver, const Scene& scene, std::int64_t stride) {
  return recorder(solver, scene, stride);
}

std::int64_t affordable_stride(const Scene& scene) {
  constexpr std::size_t kBudget = 100'000'000;
  const auto most_frames =
      static_cast<std::int64_t>(std::max<std::size_t>(kBudget / frame_bytes(scene), 4));
  return (scene.solver.frames() - 1) / most_frames + 1;
}

}  // namespace validation
