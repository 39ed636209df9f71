#include "contact/finder.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <set>

#include "contact/rigid_pair.hpp"
#include "contact/tangle.hpp"
#include "math/precise.hpp"

namespace reference {

template <class Real>
class ContactFinder<Real>::Parts {
 public:
  explicit Parts(const Model<Real>& model)
      : gravity(norm(model.settings.gravity)), colliders_(model.colliders) {
    for (std::size_t i = 0; i < colliders_.size(); ++i) add_collider(i);
    for (std::size_t i = 0; i < model.bodies.size(); ++i) add_body(model.bodies[i], i);
    for (std::size_t i = 0; i < model.deformables.size(); ++i)
      add_deformable(model.deformables[i], i);
    first_whole = extents.size();
    extents.resize(first_whole + model.deformables.size());

    const auto body = [](std::size_t i) { return Part{PartKind::body, i}; };
    for (const RowJoint<Real>& j : model.row_joints) ignore(body(j.body_a), body(j.body_b));
    for (const Joint<Real>& j : model.joints) ignore(body(j.body_a), body(j.body_b));
    for (const Pin<Real>& pin : model.pins) {
      if (pin.body) ignore(body(*pin.body), {PartKind::deformable, pin.deformable});
      for (const std::size_t i : pin.particles)
        is_movable_[first_particles[pin.deformable] + i] = pin.body && is_movable_[*pin.body];
    }
    if (!model.contact) return;
    for (const auto& [a, b] : model.contact->ignored) ignore(a, b);
  }

  std::vector<Contact<Real>> find(const std::vector<Pose<Real>>& poses,
                                  const Twists<Real>& velocities, const std::vector<Real>& reaches,
                                  const Real& h,
                                  const std::vector<ContactState<Real>>* last) const {
    Search search{poses, velocities, reaches, h, last};
    for (const Member& member : members_) place(member, search);
    for (const auto& [i, j] : meeting_pairs(search.bounds)) {
      const Member& a = members_[i];
      const Member& b = members_[j];
      if ((!a.is_dynamic && !b.is_dynamic) || ignored_.contains({a.part, b.part})) continue;
      if (b.surface) {
        meet_soft(i, j, search);
      } else {
        meet_rigid(i, j, search);
      }
    }
    return std::move(search.contacts);
  }

  Real gravity;
  std::vector<std::optional<Extent<Real>>> extents;  ///< by mover
  std::vector<std::size_t> first_particles;
  std::size_t first_whole = 0;

 private:
  struct Member {
    Part part;
    bool is_dynamic = false;
    std::optional<Real> size;
    std::optional<Real> friction;
    std::optional<Real> restitution;
    Solid<Real> solid;  ///< a collider's is in its pose
    std::unique_ptr<Surface<Real>> surface;
  };

  /// One call of find(). The lists after `last` are by member.
  struct Search {
    const std::vector<Pose<Real>>& poses;
    const Twists<Real>& velocities;
    const std::vector<Real>& reaches;
    const Real& h;
    const std::vector<ContactState<Real>>* last;
    std::vector<Solid<Real>> solids;
    std::vector<Bounds> bounds;
    std::map<std::size_t, Skin<Real>> skins;  ///< of those that are near another
    std::vector<Contact<Real>> contacts;

    [[nodiscard]] Vector<Real> velocity(const Part& part) const {
      return part.kind == PartKind::body ? velocities[part.index].linear : Vector<Real>{};
    }
    [[nodiscard]] Real reach(const Part& part) const {
      return part.kind == PartKind::body ? reaches[part.index] : Real(0);
    }
  };

  void ignore(const Part& a, const Part& b) { ignored_.insert({std::min(a, b), std::max(a, b)}); }

  void add_collider(std::size_t index) {
    Collider<Real>& collider = colliders_[index];
    Solid<Real> solid{.shape = collider.shape};
    switch (collider.shape) {
      case Shape::capsule:
        solid.half.y = collider.length / 2;
        [[fallthrough]];
      case Shape::sphere:
        solid.radius = collider.radius;
        break;
      case Shape::box:
        solid.half = collider.size / Real(2);
        break;
      case Shape::plane:
        collider.normal = normalised(collider.normal);
        [[fallthrough]];
      case Shape::grid:
      case Shape::function:
        solid.field = &collider;
    }
    const bool gives_friction = collider.friction > 0 || collider.is_smooth;
    members_.push_back({{PartKind::collider, index},
                        false,
                        solid.size(),
                        gives_friction ? std::optional(collider.friction) : std::nullopt,
                        collider.restitution,
                        solid.at({collider.position, normalised(collider.orientation)})});
  }

  void add_body(const Body<Real>& body, std::size_t index) {
    is_movable_.push_back(body.kind == BodyKind::dynamic);
    extents.emplace_back();
    Solid<Real> solid;
    if (body.box) {
      solid = {.shape = Shape::box, .half = *body.box / Real(2)};
    } else if (body.capsule) {
      solid = {Shape::capsule, body.capsule->radius, {0, body.capsule->length / 2, 0}};
    } else if (body.radius) {
      solid.radius = *body.radius;
    } else {
      return;
    }
    const Part part{PartKind::body, index};
    extents.back() = {part, solid.size().value_or(Real(0)), norm(solid.half),
                      body.kind == BodyKind::fixed};
    members_.push_back(
        {part, is_movable_.back(), solid.size(), body.friction, body.restitution, solid});
  }

  void add_deformable(const Deformable<Real>& body, std::size_t index) {
    const Part part{PartKind::deformable, index};
    auto surface = std::make_unique<Surface<Real>>(body);
    const std::optional<Real> size = surface->size;
    first_particles.push_back(extents.size());
    for (const Particle<Real>& particle : body.particles) {
      is_movable_.push_back(!particle.pinned);
      extents.push_back(Extent<Real>{part, size.value_or(Real(0))});
    }
    members_.push_back({part, true, size, body.friction, std::nullopt, {}, std::move(surface)});
  }

  void place(const Member& member, Search& search) const {
    const std::size_t index = member.part.index;
    search.solids.push_back(
        member.part.kind == PartKind::body ? member.solid.at(search.poses[index]) : member.solid);
    search.bounds.push_back(member.surface
                                ? soft_bounds(*member.surface, first_particles[index], search)
                                : rigid_bounds(search.solids.back(), search.reach(member.part)));
  }

  /// Two boxes are kept by a separation, which may be size/64 short of the greatest, and that √3
  /// times short of their distance. The products that are skipped lose far less than R/64.
  static Bounds rigid_bounds(const Solid<Real>& solid, const Real& reach) {
    if (solid.field) return Bounds::everywhere();
    const Vector<double> half = roughly(solid.half);
    Vector<double> extent;
    for (std::size_t i = 0; i < 3; ++i) {
      const Vector<double> arm = half[i] * roughly(solid.axes[i]);
      extent += {std::abs(arm.x), std::abs(arm.y), std::abs(arm.z)};
    }
    const Vector<double> centre = roughly(solid.centre);
    const double margin = solid.shape == Shape::box
                              ? 2 * static_cast<double>(reach) + norm(half) / 16
                              : static_cast<double>(reach + solid.radius);
    return Bounds{centre - extent, centre + extent}.widened<Real>(margin);
  }

  /// They hold those of each of its Skin's features.
  static Bounds soft_bounds(const Surface<Real>& surface, std::size_t first, const Search& search) {
    Bounds bounds;
    double reach = 0;
    double depth = 0;
    for (std::size_t i = first; i < first + surface.is_on_face.size(); ++i) {
      bounds.add(roughly(search.poses[i].position));
      reach = std::max(reach, static_cast<double>(search.reaches[i]));
    }
    for (const auto& face : surface.faces) depth = std::max(depth, static_cast<double>(face.depth));
    return bounds.widened<Real>(reach + depth + bounds.longest_side() / 8);
  }

  const Skin<Real>& skin_of(std::size_t i, Search& search) const {
    const Member& member = members_[i];
    return search.skins
        .try_emplace(i, *member.surface, first_particles[member.part.index], search.poses,
                     search.velocities, search.reaches)
        .first->second;
  }

  static Real mixed(const std::optional<Real>& a, const std::optional<Real>& b) {
    return a && b ? sqrt(*a * *b) : a.value_or(b.value_or(Real(0)));
  }

  /// What all contacts of a pair have in common.
  static Contact<Real> pair_of(const Member& a, const Member& b) {
    const Real size_b = b.size.value_or(a.size.value_or(Real(0)));
    return {.a = a.part,
            .b = b.part,
            .friction = mixed(a.friction, b.friction),
            .restitution = b.surface ? Real(0) : mixed(a.restitution, b.restitution),
            .size = std::min(a.size.value_or(size_b), size_b)};
  }

  void meet_rigid(std::size_t i, std::size_t j, Search& search) const {
    const Contact<Real> pair = pair_of(members_[i], members_[j]);
    const Approach<Real> approach{search.h, pair.size,
                                  search.velocity(pair.b) - search.velocity(pair.a),
                                  search.reach(pair.a) + search.reach(pair.b)};
    for (const Touch<Real>& touch : rigid_contacts(search.solids[i], search.solids[j], approach)) {
      Contact<Real>& contact = search.contacts.emplace_back(pair);
      contact.normal = touch.normal;
      contact.gap = touch.gap;
      contact.arm = touch.on_b;
      contact.point = search.solids[j].centre + touch.on_b;
      if (pair.a.kind == PartKind::body)
        contact.terms.push_back({pair.a.index, Real(-1), touch.on_a, true});
      contact.terms.push_back({pair.b.index, Real(1), touch.on_b, true});
    }
  }

  /// Returns whether that side can move.
  bool add_terms(std::size_t member, const Site<Real>& site, const Real& sign, const Search& search,
                 Contact<Real>& contact) const {
    const Part& part = members_[member].part;
    if (part.kind == PartKind::body)
      contact.terms.push_back({part.index, sign, site.point - search.solids[member].centre, true});
    if (part.kind != PartKind::deformable) return members_[member].is_dynamic;
    Real movable = 0;
    for (const auto& [particle, weight] : site.shares) {
      const std::size_t mover = first_particles[part.index] + particle;
      contact.terms.push_back({mover, sign * weight});
      if (is_movable_[mover]) movable += weight;
    }
    return 16 * movable > 1;
  }

  [[nodiscard]] bool may_tangle(const Member& a, const Member& b, const Search& search) const {
    const auto is_loose = [this](const Member& member) {
      if (!member.surface) return !member.solid.field;
      const auto first =
          is_movable_.begin() + static_cast<std::ptrdiff_t>(first_particles[member.part.index]);
      return std::all_of(first, first + std::ssize(member.surface->is_on_face), std::identity{});
    };
    const auto pair = [](const ContactState<Real>& kept) { return std::pair(kept.a, kept.b); };
    return search.last && is_loose(a) && is_loose(b) &&
           !std::ranges::binary_search(*search.last, std::pair(a.part, b.part), {}, pair);
  }

  std::vector<SoftTouch<Real>> soft_touches(std::size_t i, std::size_t j, const Real& size,
                                            Search& search) const {
    const Member& a = members_[i];
    const Skin<Real>& b = skin_of(j, search);
    if (may_tangle(a, members_[j], search)) {
      const Tangle<Real> tangle =
          a.surface ? Tangle<Real>(skin_of(i, search), b) : Tangle<Real>(search.solids[i], b);
      if (auto touches = tangle.contacts()) return *std::move(touches);
    }
    SoftPair<Real> pair(b, search.bounds[i].shared_with(search.bounds[j]), size, search.h);
    return a.surface ? pair.with(skin_of(i, search))
                     : pair.with(search.solids[i], search.velocity(a.part), search.reach(a.part));
  }

  void meet_soft(std::size_t i, std::size_t j, Search& search) const {
    const Contact<Real> pair = pair_of(members_[i], members_[j]);
    for (const SoftTouch<Real>& touch : soft_touches(i, j, pair.size, search)) {
      Contact<Real> contact = pair;
      contact.features = touch.features;
      contact.normal = touch.normal;
      contact.gap = touch.gap;
      contact.point = touch.b.point;
      const bool a_can_move = add_terms(i, touch.a, Real(-1), search, contact);
      const bool b_can_move = add_terms(j, touch.b, Real(1), search, contact);
      if (a_can_move || b_can_move) search.contacts.push_back(std::move(contact));
    }
  }

  std::vector<Collider<Real>> colliders_;  ///< solids point into it
  std::vector<Member> members_;            ///< in the order of their parts
  std::vector<bool> is_movable_;           ///< by mover
  std::set<std::array<Part, 2>> ignored_;
};

template <class Real>
ContactFinder<Real>::ContactFinder(const Model<Real>& model)
    : parts_(std::make_unique<const Parts>(model)) {}

template <class Real>
ContactFinder<Real>::ContactFinder(ContactFinder&&) noexcept = default;

template <class Real>
ContactFinder<Real>& ContactFinder<Real>::operator=(ContactFinder&&) noexcept = default;

template <class Real>
ContactFinder<Real>::~ContactFinder() = default;

template <class Real>
std::size_t ContactFinder<Real>::movers() const {
  return parts_->extents.size();
}

template <class Real>
std::size_t ContactFinder<Real>::first_particle(std::size_t deformable) const {
  return parts_->first_particles[deformable];
}

template <class Real>
std::size_t ContactFinder<Real>::whole(std::size_t deformable) const {
  return parts_->first_whole + deformable;
}

template <class Real>
const std::optional<Extent<Real>>& ContactFinder<Real>::extent(std::size_t mover) const {
  return parts_->extents[mover];
}

template <class Real>
Real ContactFinder<Real>::travel(std::size_t mover, const Twist<Real>& velocity,
                                 const Real& h) const {
  const std::optional<Extent<Real>>& its = extent(mover);
  if (!its) return 0;
  const Real speed = norm(velocity.linear);
  return h * (its->radius == 0 ? speed : speed + its->radius * norm(velocity.angular));
}

template <class Real>
std::vector<Real> ContactFinder<Real>::reaches(const Twists<Real>& velocities,
                                               const Real& h) const {
  const Real fall = 2 * h * h * parts_->gravity;
  std::vector<Real> result(movers());
  for (std::size_t i = 0; i < result.size(); ++i) {
    const std::optional<Extent<Real>>& its = extent(i);
    if (its && !its->is_static)
      result[i] = 2 * travel(i, velocities[i], h) + fall + its->size / 128;
  }
  return result;
}

template <class Real>
std::vector<Contact<Real>> ContactFinder<Real>::find(
    const std::vector<Pose<Real>>& poses, const Twists<Real>& velocities,
    const std::vector<Real>& reaches, const Real& h,
    const std::vector<ContactState<Real>>* last) const {
  return parts_->find(poses, velocities, reaches, h, last);
}

template <class Real>
std::vector<Contact<Real>> ContactFinder<Real>::at_rest(const State<Real>& state) const {
  std::vector<Pose<Real>> poses;
  poses.reserve(movers());
  for (const BodyState<Real>& body : state.bodies)
    poses.push_back({body.position, normalised(body.orientation)});
  for (const std::vector<ParticleState<Real>>& particles : state.particles) {
    for (const ParticleState<Real>& particle : particles) poses.push_back({particle.position});
  }
  poses.resize(movers());
  const Twists<Real> still(movers());
  return find(poses, still, reaches(still, Real(0)), Real(0));
}

template <class Real>
std::vector<Overlap<Real>> ContactFinder<Real>::overlaps(const State<Real>& state) const {
  std::vector<Overlap<Real>> result;
  for (const Contact<Real>& contact : at_rest(state)) {
    if (!(contact.gap < 0)) continue;
    if (result.empty() || result.back().a != contact.a || result.back().b != contact.b)
      result.push_back({contact.a, contact.b, Real(0), contact.size});
    result.back().depth = std::max<Real>(result.back().depth, -contact.gap);
  }
  return result;
}

template class ContactFinder<float>;
template class ContactFinder<double>;
template class ContactFinder<Precise>;

}  // namespace reference
