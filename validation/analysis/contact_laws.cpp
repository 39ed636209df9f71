#include "analysis/contact_laws.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "analysis/overlaps.hpp"
#include "analysis/solids.hpp"
#include "scene/methods.hpp"

namespace validation {
namespace {

// Those of docs/reference/contact-method.md, below which a gap or a speed counts as none.
constexpr double kTouchingGap = 0x1p-40;
constexpr double kRestingSpeed = 0x1p-30;
constexpr int kSubstepsToPart = 8;

/// What the laws need to know of a part.
struct Surface {
  std::optional<double> friction;
  double inverse_mass = 0;  ///< the least that a contact can meet
  double size = HUGE_VAL;
  double reach = 0;      ///< R
  double kept = 1;       ///< the least share of its velocities that a frame's damping keeps
  bool is_tied = false;  ///< by a row, a joint or a pin, which acts after the contacts
};

std::optional<double> given(const std::optional<Number>& value) {
  return value ? std::optional(value->to_double()) : std::nullopt;
}

std::map<reference::Part, Surface> surfaces_of(const Trajectory& run) {
  const Scene& scene = *run.scene;
  std::map<reference::Part, Surface> all;
  const Solids solids(scene);
  for (const Solid& solid : solids.all()) {
    Surface& surface = all[solid.part] = {.size = solid.thickness / 2};
    const std::size_t i = solid.part.index;
    if (solid.part.kind == reference::PartKind::collider) {
      surface.friction = given(scene.colliders[i].friction);
    } else if (solid.part.kind == reference::PartKind::body) {
      const Body& body = scene.bodies[i];
      surface.friction = given(body.friction);
      surface.inverse_mass = body.inverse_mass().to_double();
      surface.reach = body.radius ? 0 : solid.reach;
      surface.kept =
          (scene.solver.damping_factor * std::min(body.damping_factor, body.angular_damping_factor))
              .to_double();
    } else {
      const Deformable& body = scene.deformables[i];
      surface.friction = given(body.friction);
      // A point of a face has a third of the inverse mass of each corner.
      surface.inverse_mass =
          1 / (3 * std::ranges::max(Continuum(body, scene.bodies).masses()).to_double());
      surface.kept = (scene.solver.damping_factor * body.damping_factor).to_double();
    }
  }
  const auto tie = [&](std::size_t body) {
    if (scene.bodies[body].is_dynamic()) all[{reference::PartKind::body, body}].is_tied = true;
  };
  for (const Row& row : scene.rows) tie(row.body_a), tie(row.body_b);
  for (const Joint& joint : scene.joints) tie(joint.body_a), tie(joint.body_b);
  for (std::size_t d = 0; d < scene.deformables.size(); ++d) {
    for (const Pin& pin : scene.deformables[d].pins) {
      if (!pin.body || !scene.bodies[*pin.body].is_dynamic()) continue;
      tie(*pin.body);
      all[{reference::PartKind::deformable, d}].is_tied = true;
    }
  }
  return all;
}

Spot tangent_part(const Spot& v, const Spot& normal) { return v - dot(v, normal) * normal; }

class LawJudge {
 public:
  LawJudge(const Trajectory& run, const Arithmetic& arithmetic)
      : run_(run),
        scene_(*run.scene),
        arithmetic_(arithmetic),
        rounding_(rounding_bound(run, arithmetic)),
        surfaces_(surfaces_of(run)) {}

  ContactLaws judge() && {
    const OverlapGauge gauge(scene_);
    std::vector<double> depths;
    for (std::size_t i = 0; i < run_.frames.size(); ++i) {
      const Frame& frame = run_.frames[i];
      const std::vector<PairOverlap> overlaps = gauge.in(frame);
      double& sum = depths.emplace_back();
      for (const PairOverlap& overlap : overlaps) sum += overlap.depth;
      if (i == 0) continue;
      const Frame& before = run_.frames[i - 1];
      const bool is_parting =
          depths[0] > kTouchingGap && frame.index * scene_.solver.substeps < kSubstepsToPart;
      add_overlaps(overlaps, frame, is_parting || frame.events.count > before.events.count);
      add_contacts(frame, (frame.time - before.time).to_double());
    }
    laws_.energy = energy_gains(run_, rounding_, depths);
    return std::move(laws_);
  }

 private:
  // The most that any point of a part can have had before the frame's damping.
  [[nodiscard]] double fastest_point(const reference::Part& part, const Frame& frame) const {
    const Surface& surface = surfaces_.at(part);
    double speed = 0;
    if (part.kind == reference::PartKind::body) {
      const BodyState& body = frame.bodies[part.index];
      speed = norm(spot_of(body.velocity)) + surface.reach * norm(spot_of(body.angular_velocity));
    } else if (part.kind == reference::PartKind::deformable) {
      for (const ParticleState& particle : frame.particles[part.index])
        speed = std::max(speed, norm(spot_of(particle.velocity)));
    }
    return speed / surface.kept;
  }

  // radau parts what is left. A sweep closes the gaps along normals that it holds still, so it
  // leaves less than what the pair travels, and the frame shows that unless an impact changed it.
  void add_overlaps(const std::vector<PairOverlap>& overlaps, const Frame& frame, bool is_struck) {
    const double least = kTouchingGap + 4 * rounding_.substep_position.to_double();
    laws_.overlap.add(0, least, frame, [] { return std::string(); });
    for (const PairOverlap& overlap : overlaps) {
      const Surface& a = surfaces_.at(overlap.a);
      const Surface& b = surfaces_.at(overlap.b);
      double bound = least + overlap.slack;
      if (!converges_) {
        bound += is_struck || a.is_tied || b.is_tied
                     ? HUGE_VAL
                     : h_ * (fastest_point(overlap.a, frame) + fastest_point(overlap.b, frame));
      }
      laws_.overlap.add(overlap.depth, bound, frame,
                        [&] { return pair_label(scene_, overlap.a, overlap.b); });
      const double size = std::min(a.size, b.size);
      laws_.overlap.share = std::max(laws_.overlap.share, overlap.depth / size);
    }
  }

  // radau's last parting turns a body, and slows its spin if that would have added energy.
  [[nodiscard]] double spin_lost(const reference::Part& part, const Frame& frame) const {
    if (part.kind != reference::PartKind::body) return 0;
    const Body& body = scene_.bodies[part.index];
    const Vector moments = body.inertia.value_or(Vector());
    if (!body.is_dynamic() || (moments.x == moments.y && moments.y == moments.z)) return 0;
    const Surface& surface = surfaces_.at(part);
    return (surface.reach + surface.size) *
           norm(spot_of(frame.bodies[part.index].angular_velocity));
  }

  // Of b's point less that of a's, from the bodies' own velocities, if the contact's word for it
  // cannot be right. The frame does not have a's arm, which was taken a substep's travel ago.
  [[nodiscard]] Spot velocity_at(const ContactState& contact, const Frame& frame) const {
    const Spot told = spot_of(contact.velocity);
    if (contact.b.kind != reference::PartKind::body || surfaces_.at(contact.a).kept != 1 ||
        surfaces_.at(contact.b).kept != 1)
      return told;
    const BodyState& b = frame.bodies[contact.b.index];
    PreciseVector u = b.velocity + cross(b.angular_velocity, contact.arm);
    double unknown = 0;
    if (contact.a.kind == reference::PartKind::body) {
      const BodyState& a = frame.bodies[contact.a.index];
      u = u - a.velocity - cross(a.angular_velocity, contact.point - a.position);
      const double travel =
          h_ * (fastest_point(contact.a, frame) + fastest_point(contact.b, frame));
      unknown =
          norm(spot_of(a.angular_velocity)) * (has_impact_ ? HUGE_VAL : 2 * travel + kTouchingGap);
    }
    if (converges_) unknown += spin_lost(contact.a, frame) + spin_lost(contact.b, frame);
    const Spot seen = spot_of(u);
    return norm(seen - told) > unknown ? seen : told;
  }

  void add_contacts(const Frame& frame, double interval) {
    has_impact_ = frame.events.count > std::exchange(events_, frame.events.count);
    double strongest = 0;
    for (const ContactState& contact : frame.contacts)
      strongest = std::max(strongest, norm(spot_of(contact.force)));
    const double least_speed = kRestingSpeed + 4 * (rounding_.substep_velocity.to_double() +
                                                    rounding_.substep_position.to_double() / h_);

    std::map<std::pair<reference::Part, reference::Part>, double> slips;
    for (const ContactState& contact : frame.contacts) {
      const Surface& a = surfaces_.at(contact.a);
      const Surface& b = surfaces_.at(contact.b);
      const auto name = [&] { return pair_label(scene_, contact.a, contact.b); };
      const double mu = a.friction && b.friction ? std::sqrt(*a.friction * *b.friction)
                                                 : a.friction.value_or(b.friction.value_or(0));
      const Spot normal = normalised(spot_of(contact.normal));
      const Spot force = spot_of(contact.force);
      const double push = dot(force, normal);
      const Spot drag = tangent_part(force, normal);
      const double limit = mu * std::max(push, 0.0);
      const double relative = std::max(64 * arithmetic_.relative, kTouchingGap);
      laws_.cone.add(std::max({0.0, -push, norm(drag) - limit}),
                     (1 + mu) * (relative * strongest + 4 * arithmetic_.step * (1 + 1 / h_)), frame,
                     name);
      if (mu == 0) continue;

      // What one more sweep would take off the slip: all of it where the cone has room.
      const double give = h_ * (a.inverse_mass + b.inverse_mass);
      const Spot wanted = drag - tangent_part(velocity_at(contact, frame), normal) / give;
      const Spot within = norm(drag) > limit ? limit / norm(drag) * drag : drag;
      const double slip =
          give * norm((norm(wanted) > limit ? limit / norm(wanted) * wanted : wanted) - within);
      laws_.slip.add(slip,
                     a.is_tied || b.is_tied ? HUGE_VAL : least_speed + give * relative * strongest,
                     frame, name);
      double& of_pair = slips[{contact.a, contact.b}];
      of_pair = std::max(of_pair, slip);
    }
    for (const auto& [pair, slip] : slips) {
      const double size = std::min(surfaces_.at(pair.first).size, surfaces_.at(pair.second).size);
      laws_.slip.share = std::max(laws_.slip.share, (crept_[pair] += slip * interval) / size);
    }
  }

  const Trajectory& run_;
  const Scene& scene_;
  Arithmetic arithmetic_;
  RoundingBound rounding_;
  std::map<reference::Part, Surface> surfaces_;
  double h_ = scene_.solver.substep().to_double();
  bool converges_ = facts_of(scene_.solver).converges;
  std::uint64_t events_ = 0;
  bool has_impact_ = false;
  std::map<std::pair<reference::Part, reference::Part>, double> crept_;
  ContactLaws laws_;
};

}  // namespace

ContactLaws contact_laws(const Trajectory& run, const Arithmetic& arithmetic) {
  return LawJudge(run, arithmetic).judge();
}

}  // namespace validation
