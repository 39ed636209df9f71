#include "exact/contact/clearance.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "contact/finder.hpp"
#include "laws/world.hpp"
#include "model/conversion.hpp"

namespace reference {
namespace {

struct Movers {
  std::vector<Pose<double>> poses;
  Twists<double> velocities;

  Movers(const State<double>& state, std::size_t count) {
    for (const BodyState<double>& body : state.bodies) {
      poses.push_back({body.position, body.orientation});
      velocities.push_back({body.velocity, body.angular_velocity});
    }
    for (const auto& mesh : state.particles) {
      for (const ParticleState<double>& particle : mesh) {
        poses.push_back({particle.position});
        velocities.push_back({particle.velocity});
      }
    }
    poses.resize(count);
    velocities.resize(count);
  }

  /// The furthest that any point of a mover is from where it is in `other`.
  [[nodiscard]] double distance(const Movers& other, std::size_t i, double radius) const {
    const Quaternion<double> turn = conjugate(other.poses[i].orientation) * poses[i].orientation;
    return norm(poses[i].position - other.poses[i].position) + 2 * radius * norm(turn.vec);
  }
};

}  // namespace

Model<Precise> without_contact(Model<Precise> model) {
  model.contact.reset();
  model.colliders.clear();
  for (Body<Precise>& body : model.bodies) body.radius.reset();
  return model;
}

bool starts_clear(const Model<double>& model) {
  const ContactFinder<double> finder(model);
  const Movers start(World<double>(model).state(0), finder.movers());
  const std::vector<ContactState<double>> no_forces;
  return finder
      .find(start.poses, Twists<double>(finder.movers()),
            finder.reaches(start.velocities, model.settings.dt), 0, &no_forces)
      .empty();
}

bool stays_clear(const Model<Precise>& given, const Model<double>& model,
                 const Vector<Precise>& origin, const std::vector<State<double>>& pilot,
                 const Accuracy& accuracy, std::int64_t& work) {
  const ContactFinder<double> finder(model);
  const std::size_t count = finder.movers();
  const Twists<double> still(count);
  ExactSolution smooth(without_contact(given), {1e-6, accuracy.work_budget, accuracy.frames});
  Movers before(World<double>(model).state(0), count);
  bool is_clear = true;
  for (std::size_t frame = 1; is_clear && std::cmp_less_equal(frame, accuracy.frames); ++frame) {
    smooth.step();
    State<Precise> state = smooth.state();
    move_by(-origin, state);
    Movers now(Conversion<double, Precise>::of(state), count);
    const Movers stepped = frame < pilot.size() ? Movers(pilot[frame], count) : now;
    std::vector<double> reaches = finder.reaches(now.velocities, model.settings.dt);
    for (std::size_t i = 0; i < count; ++i) {
      const std::optional<Extent<double>>& extent = finder.extent(i);
      if (!extent || extent->is_static) continue;
      reaches[i] +=
          2 * (finder.travel(i, before.velocities[i], model.settings.dt) +
               now.distance(before, i, extent->radius) + now.distance(stepped, i, extent->radius) +
               smooth.error().position * (1 + 2 * extent->radius));
    }
    is_clear = finder.find(now.poses, still, reaches, 0).empty();
    before = std::move(now);
  }
  work += smooth.work();
  return is_clear;
}

}  // namespace reference
