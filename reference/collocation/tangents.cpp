#include "collocation/tangents.hpp"

#include <map>
#include <utility>

#include "collocation/meshes.hpp"
#include "laws/linkage.hpp"
#include "laws/spring_law.hpp"
#include "laws/world.hpp"
#include "math/dual.hpp"
#include "model/conversion.hpp"

namespace reference {
namespace {

using ToDual = Conversion<Dual, double>;

Vector<double> values_of(const Vector<Dual>& v) { return {v.x.value, v.y.value, v.z.value}; }
Vector<double> slopes_of(const Vector<Dual>& v) { return {v.x.slope, v.y.slope, v.z.slope}; }

Six six_of(const Vector<double>& along, const Vector<double>& about) {
  return {along.x, along.y, along.z, about.x, about.y, about.z};
}

void set_column(std::array<Six, 6>& matrix, std::size_t column, const Six& entries) {
  for (std::size_t i = 0; i < 6; ++i) matrix[i][column] = entries[i];
}

}  // namespace

class Differentiator::Shadow {
 public:
  explicit Shadow(const Model<Dual>& model)
      : world_(model), linkage_(model, world_.bodies), meshes_(world_) {}

  void differentiate(const Instant& instant, Tangent& tangent) {
    instant_ = &instant;
    tangent_ = &tangent;
    tangent.forces.clear();
    tangent.rows.assign(linkage_.rows.size(), {});
    for (std::size_t i = 0; i < world_.bodies.size(); ++i) restore(i);
    for (std::size_t i = 0; i < world_.bodies.size(); ++i) {
      if (world_.bodies[i].turnable) add_own_frame(i);
    }
    for (const Link& link : linkage_.links) add(link);
    if (instant.rows_alone) return;
    for (std::size_t i = 0; i < world_.springs.size(); ++i) {
      if (!instant.broken[i]) add(world_.springs[i]);
    }
    for (std::size_t i = 0; i < world_.loads.size(); ++i)
      add(world_.loads[i], instant.load_scales[i]);
    for (std::size_t mesh = 0; mesh < world_.soft_bodies.size(); ++mesh) add_mesh(mesh);
  }

 private:
  /// One number of a body's pose or velocity.
  struct Unknown {
    std::size_t end;  ///< the body's place among those of the law
    std::size_t index;
    bool is_velocity;
  };

  void restore(std::size_t body) {
    static_cast<BodyState<Dual>&>(world_.bodies[body]) = ToDual::of(instant_->bodies[body]);
  }

  /// Turning a body leaves its angular velocity as it is in its own frame.
  void seed(std::size_t index, const Unknown& unknown) {
    RigidBody<Dual>& body = world_.bodies[index];
    if (unknown.index < 3) {
      (unknown.is_velocity ? body.velocity : body.position)[unknown.index].slope = 1;
      return;
    }
    const Vector<double> axis =
        rotate(instant_->bodies[index].orientation, Vector<double>::unit(unknown.index - 3));
    const Vector<Dual> turn{{0, axis.x}, {0, axis.y}, {0, axis.z}};
    body.angular_velocity += unknown.is_velocity ? turn : cross(turn, body.angular_velocity);
    if (unknown.is_velocity) return;
    const Quaternion<Dual> change = rate_of(body.orientation, turn);
    body.orientation = {body.orientation.w + change.w, body.orientation.vec + change.vec};
  }

  [[nodiscard]] Six in_frame_of(std::size_t body, const Vector<double>& along,
                                const Vector<double>& about) const {
    return six_of(along, rotate_back(instant_->bodies[body].orientation, about));
  }

  /// Calls `exert(unknown)`, which adds a law's forces to the bodies, with each unknown in turn.
  template <std::size_t Count>
  void add_law(const std::array<std::size_t, Count>& bodies, bool feels_speed, const auto& exert) {
    for (std::size_t end = 0; end < Count; ++end) {
      const RigidBody<Dual>& moved = world_.bodies[bodies[end]];
      if (!moved.movable) continue;
      const std::size_t first = tangent_->forces.size();
      for (const std::size_t on : bodies) {
        if (world_.bodies[on].movable) tangent_->forces.push_back({on, bodies[end]});
      }
      const std::size_t count = moved.turnable ? 6 : 3;
      for (std::size_t i = 0; i < (feels_speed ? 2 : 1) * count; ++i) {
        const Unknown unknown{end, i % count, i >= count};
        for (const std::size_t on : bodies) world_.bodies[on].force = world_.bodies[on].torque = {};
        seed(bodies[end], unknown);
        exert(unknown);
        restore(bodies[end]);
        for (std::size_t k = first; k < tangent_->forces.size(); ++k)
          note(tangent_->forces[k], unknown);
      }
    }
  }

  void note(ForceTangent& block, const Unknown& unknown) const {
    const RigidBody<Dual>& body = world_.bodies[block.on];
    set_column(unknown.is_velocity ? block.velocity : block.pose, unknown.index,
               in_frame_of(block.on, slopes_of(body.force), slopes_of(body.torque)));
  }

  /// Its equations are in its own frame, against which its torque turns, and hold −Ω × I Ω.
  void add_own_frame(std::size_t index) {
    const BodyState<double>& body = instant_->bodies[index];
    const Vector<double> inertia = values_of(*world_.bodies[index].given.inertia);
    const Vector<double> torque = rotate_back(body.orientation, instant_->torques[index]);
    const Vector<double> spin = rotate_back(body.orientation, body.angular_velocity);
    ForceTangent& block = tangent_->forces.emplace_back(ForceTangent{index, index});
    for (std::size_t i = 0; i < 3; ++i) {
      const Vector<double> e = Vector<double>::unit(i);
      set_column(block.pose, 3 + i, six_of({}, cross(torque, e)));
      if (instant_->rows_alone) continue;
      set_column(block.velocity, 3 + i,
                 six_of({}, cross(scale(inertia, e), spin) + cross(scale(inertia, spin), e)));
    }
  }

  void add(const SpringLink<Dual>& spring) {
    const Spring<Dual>& given = spring.given;
    const bool damps =
        given.damping > 0 || given.clamp_damping > 0 || given.clamp_angular_damping > 0;
    add_law(std::array{given.body_a, given.body_b}, damps,
            [&](const Unknown& /*unknown*/) { add_spring_forces(spring); });
  }

  void add(const Load<Dual>& load, double scale) {
    RigidBody<Dual>& body = world_.bodies[load.body];
    if (!body.turnable || load.anchor == Vector<Dual>{}) return;
    add_law(std::array{load.body}, false, [&](const Unknown& /*unknown*/) {
      body.torque += wrench_of<Dual>(load, scale, body.orientation).torque;
    });
  }

  void add(const Link& link) {
    const auto exerts = [&](std::size_t i) {
      return instant_->holds[i] || instant_->row_forces[i] != 0;
    };
    add_law(link.bodies, false, [&](const Unknown& unknown) {
      linkage_.read(link, exerts, [&](std::size_t i, const Reading<Dual>& j) {
        const RowLaw<Dual>& row = linkage_.rows[i];
        row.exert(j, instant_->row_forces[i]);
        if (instant_->holds[i]) note(link, i, j, unknown);
      });
    });
  }

  void note(const Link& link, std::size_t i, const Reading<Dual>& j, const Unknown& unknown) const {
    const RowLaw<Dual>& row = linkage_.rows[i];
    RowTangent& tangent = tangent_->rows[i];
    const Dual rate = row.rate_weight() == 0 ? Dual() : row.rate(j);
    const Dual error = row.drive.target ? j.value : Dual();
    tangent.pose[unknown.end][unknown.index] =
        row.residual(j, error, rate, instant_->row_forces[i]).slope;
    if (tangent.holds) return;
    tangent.holds = true;
    tangent.jacobian = {in_frame_of(link.bodies[0], -values_of(j.linear), -values_of(j.angular_a)),
                        in_frame_of(link.bodies[1], values_of(j.linear), values_of(j.angular_b))};
    tangent.rate = row.rate_weight().value;
    tangent.force = row.is_hard() ? 0 : row.force_scale(j).value;
  }

  void add_mesh(std::size_t mesh) {
    std::vector<Node<Dual>>& nodes = world_.soft_bodies[mesh].nodes;
    for (std::size_t i = 0; i < nodes.size(); ++i)
      static_cast<ParticleState<Dual>&>(nodes[i]) = ToDual::of(instant_->particles[mesh][i]);
    pushes_.assign(nodes.size(), {});
    blocks_.clear();
    for (const Element<Dual>& element : world_.soft_bodies[mesh].elements) {
      add_cell(mesh, element.corners, element.damping > 0, [&](bool is_velocity) {
        if (!is_velocity) element.add_forces(nodes, pushes_);
        element.add_damping_forces(nodes, pushes_);
      });
    }
    for (std::size_t i = 0; i < world_.soft_loads.size(); ++i) {
      const SoftLoad<Dual>& load = world_.soft_loads[i];
      if (load.deformable != mesh || load.pressure == 0) continue;
      for (const Triangle& face : load.faces) {
        const SoftLoad<Dual> one{.pressure = load.pressure, .faces = {face}};
        add_cell(mesh, face, false, [&](bool /*is_velocity*/) {
          add_soft_load<Dual>(one, instant_->load_scales[world_.loads.size() + i], nodes, pushes_);
        });
      }
    }
  }

  /// A law among some particles. So many act on each pair that they share its block.
  template <std::size_t Count>
  [[gnu::flatten]] void add_cell(std::size_t mesh, const std::array<std::uint32_t, Count>& corners,
                                 bool feels_speed, const auto& exert) {
    const std::vector<std::size_t>& bodies = meshes_.bodies[mesh];
    std::vector<ForceTangent>& forces = tangent_->forces;
    for (const std::size_t moved : corners) {
      if (bodies[moved] == Meshes<Dual>::kPrescribed) continue;
      std::vector<std::pair<std::size_t, std::size_t>> targets;  // a particle, and its block
      for (const std::size_t on : corners) {
        if (bodies[on] == Meshes<Dual>::kPrescribed) continue;
        const auto [entry, is_new] = blocks_.try_emplace({on, moved}, forces.size());
        if (is_new) forces.push_back({bodies[on], bodies[moved]});
        targets.emplace_back(on, entry->second);
      }
      Node<Dual>& node = world_.soft_bodies[mesh].nodes[moved];
      for (std::size_t i = 0; i < (feels_speed ? 6 : 3); ++i) {
        for (const std::size_t on : corners) pushes_[on] = {};
        Dual& unknown = (i < 3 ? node.position : node.velocity)[i % 3];
        unknown.slope = 1;
        exert(i >= 3);
        unknown.slope = 0;
        for (const auto& [on, block] : targets) {
          std::array<Six, 6>& matrix = i < 3 ? forces[block].pose : forces[block].velocity;
          for (std::size_t r = 0; r < 3; ++r) matrix[r][i % 3] += pushes_[on][r].slope;
        }
      }
    }
  }

  World<Dual> world_;
  Linkage<Dual> linkage_;
  Meshes<Dual> meshes_;
  std::vector<Vector<Dual>> pushes_;  ///< on one deformable's particles
  std::map<std::pair<std::size_t, std::size_t>, std::size_t> blocks_;  ///< of pairs of them
  const Instant* instant_ = nullptr;
  Tangent* tangent_ = nullptr;
};

Differentiator::Differentiator(const Model<double>& model)
    : shadow_(std::make_unique<Shadow>(ToDual::of(model))) {}

Differentiator::~Differentiator() = default;

void Differentiator::differentiate(const Instant& instant, Tangent& tangent) {
  shadow_->differentiate(instant, tangent);
}

}  // namespace reference
