#include "contact/step.hpp"

#include <algorithm>
#include <numeric>
#include <span>

#include "contact/impact.hpp"
#include "math/precise.hpp"

namespace reference {

template <class Real>
ContactStep<Real>::ContactStep(const Model<Real>& model, World<Real>& world)
    : world_(&world),
      finder_(model),
      bounce_threshold_(model.contact ? model.contact->bounce_threshold : Real(0)),
      colliders_(model.colliders.size()) {
  for (const RowJoint<Real>& joint : model.row_joints)
    joints_.push_back({joint.body_a, joint.body_b});
  for (const Joint<Real>& joint : model.joints) joints_.push_back({joint.body_a, joint.body_b});
  for (SoftBody<Real>& body : world.soft_bodies) {
    for (Node<Real>& node : body.nodes) nodes_.push_back(&node);
  }
}

template <class Real>
std::vector<Pose<Real>> ContactStep<Real>::poses() const {
  std::vector<Pose<Real>> result;
  result.reserve(finder_.movers());
  for (const RigidBody<Real>& body : world_->bodies)
    result.push_back({body.position, body.orientation});
  for (const Node<Real>* node : nodes_) result.push_back({node->position});
  result.resize(finder_.movers());
  return result;
}

template <class Real>
Twists<Real> ContactStep<Real>::velocities() const {
  Twists<Real> result;
  result.reserve(finder_.movers());
  for (const RigidBody<Real>& body : world_->bodies)
    result.push_back({body.velocity, body.angular_velocity});
  for (const Node<Real>* node : nodes_) result.push_back({node->velocity});
  result.resize(finder_.movers());
  return result;
}

template <class Real>
Twists<Real> ContactStep<Real>::mean_of(Twists<Real> velocities) const {
  const Real rate = 1 / h_;
  for (std::size_t i = 0; i < moved_.size(); ++i) velocities[i] = velocities[i] + rate * moved_[i];
  return velocities;
}

template <class Real>
void ContactStep<Real>::set_velocity(std::size_t mover, const Twist<Real>& velocity) {
  const std::size_t bodies = world_->bodies.size();
  if (mover < bodies) {
    RigidBody<Real>& body = world_->bodies[mover];
    if (body.movable) body.velocity = velocity.linear;
    if (body.turnable) body.angular_velocity = velocity.angular;
  } else if (mover - bodies < nodes_.size() && !nodes_[mover - bodies]->pinned) {
    nodes_[mover - bodies]->velocity = velocity.linear;
  }
}

template <class Real>
void ContactStep<Real>::displace(std::size_t mover, const Twist<Real>& displacement) {
  const std::size_t bodies = world_->bodies.size();
  if (mover < bodies) {
    RigidBody<Real>& body = world_->bodies[mover];
    if (body.movable) body.position += displacement.linear;
    if (body.turnable && displacement.angular != Vector<Real>{})
      body.orientation = turned(body.orientation, displacement.angular);
  } else if (mover - bodies >= nodes_.size()) {
    for (Node<Real>& node : world_->soft_bodies[mover - bodies - nodes_.size()].nodes) {
      if (!node.pinned) node.position += displacement.linear;
    }
  } else if (!nodes_[mover - bodies]->pinned) {
    nodes_[mover - bodies]->position += displacement.linear;
  }
}

template <class Real>
void ContactStep<Real>::relocate(std::size_t mover, const Twist<Real>& displacement) {
  if (!mobilities_[mover].turns) return displace(mover, displacement);
  RigidBody<Real>& body = world_->bodies[mover];
  const auto energy = [&] {
    const Vector<Real> spin = rotate_back(body.orientation, body.angular_velocity);
    return dot(spin, scale(body.given.inertia.value_or(Vector<Real>{}), spin));
  };
  const Real before = energy();
  displace(mover, displacement);
  if (const Real after = energy(); after > before) body.angular_velocity *= sqrt(before / after);
}

template <class Real>
void ContactStep<Real>::find(const Real& h) {
  h_ = h;
  poses_ = poses();
  moved_.clear();
  const Twists<Real> now = velocities();
  reaches_ = finder_.reaches(now, h);
  find_at_poses(now);
  for (const Contact<Real>& c : contacts_) {
    if (!sunk_ && has_stepped_ && c.gap < -c.size) sunk_ = Passage{c.b, c.a};
  }
}

template <class Real>
void ContactStep<Real>::find_at_poses(const Twists<Real>& velocities) {
  mobilities_.clear();
  for (const RigidBody<Real>& body : world_->bodies) {
    const Quaternion<Real>& q = poses_[mobilities_.size()].orientation;
    Mobility<Real>& mobility = mobilities_.emplace_back();
    mobility.inverse_mass = body.inverse_mass;
    mobility.turns = body.turnable;
    if (!body.turnable) continue;
    mobility.inverse_inertia = Matrix<Real>::of_symmetric([&](const Vector<Real>& p) {
      return rotate(q, scale(body.inverse_inertia, rotate_back(q, p)));
    });
  }
  for (const Node<Real>* node : nodes_) mobilities_.push_back({node->inverse_mass});
  for (const SoftBody<Real>& body : world_->soft_bodies) {
    Real mass = 0;
    for (const Node<Real>& node : body.nodes) mass += node.mass;
    mobilities_.push_back({mass > 0 ? 1 / mass : Real(0)});
  }
  contacts_ = finder_.find(poses_, velocities, reaches_, h_, &forces_);
  for (Contact<Real>& contact : contacts_) contact.weigh(mobilities_);
  has_taken_part_.assign(contacts_.size(), false);
  recall();
  form_groups();
}

template <class Real>
void ContactStep<Real>::recall() {
  const auto pair_of = [](const auto& contact) { return std::pair(contact.a, contact.b); };
  for (auto first = contacts_.begin(); first != contacts_.end();) {
    const auto last = std::find_if(first, contacts_.end(), [&](const Contact<Real>& contact) {
      return pair_of(contact) != pair_of(*first);
    });
    for (const ContactState<Real>& kept :
         std::span(std::ranges::lower_bound(forces_, pair_of(*first), {}, pair_of),
                   std::ranges::upper_bound(forces_, pair_of(*first), {}, pair_of))) {
      auto heir = first;
      if (first->is_rigid()) {
        for (auto it = first + 1; it != last; ++it) {
          if (16 * squared_norm(it->arm - kept.arm) < 15 * squared_norm(heir->arm - kept.arm))
            heir = it;
        }
      } else {
        heir = std::ranges::lower_bound(first, last, kept.features, {}, &Contact<Real>::features);
        if (heir == last || heir->features != kept.features) continue;
      }
      heir->recalled += h_ * kept.force;
    }
    Real load = 0;
    for (auto it = first; it != last; ++it) {
      const Real p_n = std::max<Real>(dot(it->recalled, it->normal), 0);
      it->recalled =
          p_n * it->normal + shortened(across(it->recalled, it->normal), it->friction * p_n);
      load += p_n;
    }
    for (; first != last; ++first) first->load = load;
  }
}

template <class Real>
void ContactStep<Real>::form_groups() {
  // The members are the bodies and then the deformables.
  const std::size_t bodies = world_->bodies.size();
  std::vector<std::size_t> parents(bodies + world_->soft_bodies.size());
  std::iota(parents.begin(), parents.end(), std::size_t{0});
  const auto root = [&](std::size_t i) {
    while (parents[i] != i) i = parents[i] = parents[parents[i]];
    return i;
  };
  const auto is_free = [&](std::size_t i) { return i >= bodies || world_->bodies[i].movable; };
  const auto connect = [&](std::size_t i, std::size_t j) {
    if (is_free(i) && is_free(j)) parents[root(i)] = root(j);
  };
  const auto member = [&](const Part& part) {
    return part.kind == PartKind::body ? part.index : bodies + part.index;
  };
  for (const Contact<Real>& contact : contacts_) {
    if (contact.a.kind != PartKind::collider) connect(member(contact.a), member(contact.b));
  }
  for (const auto& [a, b] : joints_) connect(a, b);
  if (world_->settings.method == Method::radau) {
    for (const SpringLink<Real>& spring : world_->springs)
      connect(spring.given.body_a, spring.given.body_b);
    for (const PinLink<Real>& pin : world_->pins) {
      if (pin.given.body) connect(*pin.given.body, bodies + pin.given.deformable);
    }
  }

  groups_.clear();
  std::vector<std::optional<std::size_t>> numbers(parents.size());  // of each root's group
  for (std::size_t i = 0; i < contacts_.size(); ++i) {
    const std::size_t b = member(contacts_[i].b);
    std::optional<std::size_t>& number = numbers[root(is_free(b) ? b : member(contacts_[i].a))];
    if (!number) {
      number = groups_.size();
      groups_.emplace_back();
    }
    groups_[*number].contacts.push_back(i);
  }
  for (std::size_t i = 0; i < parents.size(); ++i) {
    const std::optional<std::size_t> number = numbers[root(i)];
    if (!number) continue;
    ContactGroup& group = groups_[*number];
    if (i < bodies) {
      group.bodies.push_back(i);
      group.movers.push_back(i);
      continue;
    }
    const std::size_t d = i - bodies;
    group.deformables.push_back(d);
    for (std::size_t k = 0; k < world_->soft_bodies[d].nodes.size(); ++k)
      group.movers.push_back(finder_.first_particle(d) + k);
    group.movers.push_back(finder_.whole(d));
  }
  for (const auto& [a, b] : joints_) {
    if (const auto number = numbers[root(is_free(a) ? a : b)]) groups_[*number].has_joint = true;
  }
}

template <class Real>
std::vector<bool> ContactStep<Real>::parted_as_one() const {
  std::vector<bool> result;
  result.reserve(world_->soft_bodies.size());
  for (const SoftBody<Real>& body : world_->soft_bodies)
    result.push_back(std::ranges::none_of(body.nodes, &Node<Real>::pinned));
  for (const PinLink<Real>& pin : world_->pins) result[pin.given.deformable] = false;
  for (const Contact<Real>& contact : contacts_) {
    for (const Part& part : {contact.a, contact.b}) {
      if (part.kind == PartKind::deformable && !contact.is_fresh()) result[part.index] = false;
    }
  }
  return result;
}

template <class Real>
bool ContactStep<Real>::part(ContactSolver<Real>& solver) {
  const std::vector<bool> is_one = parted_as_one();
  const auto as_parted = [&](Contact<Real> contact) {
    contact.friction = 0;
    bool has_changed = false;
    for (const auto& [part, sign] : {std::pair(contact.a, -1), std::pair(contact.b, 1)}) {
      if (part.kind != PartKind::deformable || !is_one[part.index]) continue;
      std::erase_if(contact.terms, [this, &of = part](const Term<Real>& term) {
        const std::optional<Extent<Real>>& extent = finder_.extent(term.mover);
        return extent && extent->part == of;
      });
      contact.terms.push_back({finder_.whole(part.index), Real(sign)});
      has_changed = true;
    }
    if (has_changed) contact.weigh(mobilities_);
    return contact;
  };
  const bool closes_gaps = world_->settings.method != Method::radau;
  const auto is_out = [&](std::size_t i) {
    const Contact<Real>& contact = contacts_[i];
    return contact.gap < -least_length<Real>() ||
           (closes_gaps && contact.gap > least_length<Real>() &&
            contact.recalled != Vector<Real>{});
  };

  Twists<Real> change;
  for (const ContactGroup& group : groups_) {
    if (std::ranges::none_of(group.contacts, is_out)) continue;
    ContactProblem<Real> problem{ContactProblem<Real>::Kind::parting, &group, &mobilities_};
    for (const std::size_t i : group.contacts) {
      problem.contacts.push_back(as_parted(contacts_[i]));
      problem.offsets.push_back(contacts_[i].gap * contacts_[i].normal);
    }
    change.resize(finder_.movers());
    solver.solve(problem, change);
    for (std::size_t k = 0; k < group.contacts.size(); ++k)
      contacts_[group.contacts[k]].gap += problem.contacts[k].normal_velocity(change);
    for (const std::size_t i : group.movers) relocate(i, change[i]);
  }
  for (Contact<Real>& contact : contacts_) contact.gap = std::max<Real>(contact.gap, 0);
  if (change.empty()) return false;
  poses_ = poses();
  return true;
}

template <class Real>
bool ContactStep<Real>::is_struck(const Contact<Real>& contact, const Real& u_n) const {
  return contact.is_rigid() && contact.gap + h_ * u_n < 0 &&
         -u_n > std::max<Real>(least_speed<Real>(), contact.w_n * contact.load);
}

template <class Real>
int ContactStep<Real>::strike(ContactSolver<Real>& solver) {
  Twists<Real> now = velocities();
  Twists<Real> change(now.size());
  int events = 0;
  for (int round = 0; round < 8; ++round) {
    const int before = events;
    for (const ContactGroup& group : groups_) events += strike(group, solver, now, change);
    if (events == before) break;
    look_again(mean_of(now));
  }
  return events;
}

template <class Real>
int ContactStep<Real>::strike(const ContactGroup& group, ContactSolver<Real>& solver,
                              Twists<Real>& velocities, Twists<Real>& change) {
  const auto is_newly_struck = [&](std::size_t i) {
    const Contact<Real>& contact = contacts_[i];
    return contact.is_rigid() && !has_taken_part_[i] &&
           is_struck(contact, contact.normal_velocity(velocities));
  };
  if (std::ranges::none_of(group.contacts, is_newly_struck)) return 0;

  ContactProblem<Real> problem{ContactProblem<Real>::Kind::impact, &group, &mobilities_};
  std::vector<Vector<Real>> before;
  int events = 0;
  Real tau = h_;
  for (const std::size_t i : group.contacts) {
    const Contact<Real>& contact = contacts_[i];
    if (!contact.is_rigid()) continue;
    const Vector<Real> u = contact.velocity(velocities);
    const Real u_n = dot(u, contact.normal);
    if (contact.gap + h_ * u_n > least_length<Real>() && contact.recalled == Vector<Real>{})
      continue;
    has_taken_part_[i] = true;
    problem.contacts.push_back(contact);
    problem.offsets.push_back(u);
    before.push_back(u);
    if (!is_struck(contact, u_n)) continue;
    ++events;
    tau = std::min<Real>(tau, std::max<Real>(contact.gap / -u_n, 0));
    if (-u_n > bounce_threshold_)
      problem.offsets.back() += contact.restitution * u_n * contact.normal;
  }

  const Twists<Real> jumps = guarded_impact(std::move(problem), before, solver, change);
  moved_.resize(velocities.size());
  for (std::size_t k = 0; k < jumps.size(); ++k) {
    const std::size_t i = group.movers[k];
    velocities[i] = velocities[i] + jumps[k];
    set_velocity(i, velocities[i]);
    change[i] = -tau * jumps[k];
    moved_[i] = moved_[i] + change[i];
    relocate(i, change[i]);
    if (mobilities_[i].turns) velocities[i].angular = world_->bodies[i].angular_velocity;
  }
  for (const std::size_t i : group.contacts)
    contacts_[i].gap += contacts_[i].normal_velocity(change);
  for (const std::size_t i : group.movers) change[i] = {};
  return events;
}

template <class Real>
bool ContactStep<Real>::look_again(const Twists<Real>& mean_velocities) {
  bool is_beyond = false;
  for (std::size_t i = 0; i < reaches_.size() && !is_beyond; ++i)
    is_beyond = finder_.travel(i, mean_velocities[i], h_) > reaches_[i];
  if (!is_beyond) return false;
  const std::vector<Real> wanted = finder_.reaches(mean_velocities, h_);
  for (std::size_t i = 0; i < reaches_.size(); ++i) reaches_[i] = std::max(reaches_[i], wanted[i]);
  find_at_poses(mean_velocities);
  for (Contact<Real>& contact : contacts_) {
    contact.gap = std::max<Real>(contact.gap, 0);
    if (!moved_.empty()) contact.gap += contact.normal_velocity(moved_);
  }
  return true;
}

template <class Real>
void ContactStep<Real>::finish(const std::vector<Vector<Real>>& impulses) {
  const Twists<Real> now = velocities();
  forces_.clear();
  has_stepped_ = true;
  sunk_.reset();
  for (std::size_t i = 0; i < contacts_.size(); ++i) {
    const Contact<Real>& c = contacts_[i];
    if (!c.bears(impulses[i])) continue;
    // From one of b's movers, so that weights which do not quite add up to 1 cost no accuracy.
    const Vector<Real>& base = poses_[c.terms.back().mover].position;
    Vector<Real> point = base + c.arm;
    for (const Term<Real>& term : c.terms) {
      const std::optional<Extent<Real>>& extent = finder_.extent(term.mover);
      if (extent && extent->part == c.b)
        point += term.weight * (poses_[term.mover].position - base);
    }
    forces_.push_back(
        {c.a, c.b, c.features, c.arm, impulses[i] / h_, point, c.normal, c.velocity(now)});
  }
}

template <class Real>
std::optional<Passage> ContactStep<Real>::passage(const Twists<Real>& velocities) const {
  if (sunk_) return sunk_;
  const auto whirls = [&](const Part& part) {
    if (part.kind != PartKind::body) return false;
    const Body<Real>& body = world_->bodies[part.index].given;
    return (body.box || body.capsule) &&
           square(h_) * squared_norm(velocities[part.index].angular) > 1;
  };
  for (const Contact<Real>& c : contacts_) {
    if (c.gap + h_ * c.normal_velocity(velocities) < -c.size || whirls(c.b))
      return Passage{c.b, c.a};
    if (whirls(c.a)) return Passage{c.a, c.b};
  }
  const Twists<Real> mean = mean_of(velocities);
  for (std::size_t i = 0; i < mean.size(); ++i) {
    const std::optional<Extent<Real>>& extent = finder_.extent(i);
    if (extent && finder_.travel(i, mean[i], h_) > reaches_[i] + extent->size)
      return Passage{extent->part, std::nullopt};
  }
  return std::nullopt;
}

template <class Real>
void ContactStep<Real>::set_forces(std::vector<ContactState<Real>> forces, bool has_stepped) {
  has_stepped_ = has_stepped;
  forces_ = std::move(forces);
  sunk_.reset();
  std::ranges::stable_sort(forces_, {}, [](const auto& kept) { return std::pair(kept.a, kept.b); });
}

template <class Real>
void ContactStep<Real>::report(State<Real>& state) const {
  state.contacts = forces_;
  std::vector<Vector<Real>> sums(colliders_);
  for (const ContactState<Real>& kept : forces_) {
    if (kept.a.kind == PartKind::collider && kept.a.index < colliders_)
      sums[kept.a.index] += kept.force;
  }
  state.collider_forces.clear();
  for (const Vector<Real>& sum : sums) state.collider_forces.push_back(norm(sum));
}

template class ContactStep<float>;
template class ContactStep<double>;
template class ContactStep<Precise>;

}  // namespace reference
