#pragma once

// What every method shares of docs/reference/contact-method.md, for float, double and Precise.

#include <optional>
#include <vector>

#include "contact/finder.hpp"
#include "laws/world.hpp"

namespace reference {

/// Dynamic bodies and deformables that are connected, and have a contact.
struct ContactGroup {
  std::vector<std::size_t> bodies;
  std::vector<std::size_t> deformables;
  std::vector<std::size_t> movers;    ///< the bodies, the particles and each deformable as a whole
  std::vector<std::size_t> contacts;  ///< in ContactStep::contacts(), in order
  bool has_joint = false;
};

/// Find impulses p from 0, and the change Δ = M⁻¹ (Jᵀ p + what the bonds add), such that no bond's
/// rate changes and each contact obeys Coulomb's law with the aim 0 at u = offset + J Δ.
template <class Real>
struct ContactProblem {
  enum class Kind { parting, impact };

  Kind kind = Kind::impact;
  const ContactGroup* group = nullptr;
  const std::vector<Mobility<Real>>* mobilities = nullptr;
  std::vector<Contact<Real>> contacts;  ///< those that take part; in a parting, with no friction
  std::vector<Vector<Real>> offsets;    ///< the velocity before, less the aim times the normal
};

template <class Real>
class ContactSolver {
 public:
  virtual ~ContactSolver() = default;
  /// Returns p. Leaves Δ in `change`, which is 0 for the group's movers when it is called.
  virtual std::vector<Vector<Real>> solve(const ContactProblem<Real>& problem,
                                          Twists<Real>& change) = 0;
};

/// A world's contacts through a substep. A method calls find(), part() and strike(); advances, with
/// look_again(); and then calls finish().
template <class Real>
class ContactStep {
 public:
  /// The model must have Model::contact. Under radau, springs and pins connect groups too.
  ContactStep(const Model<Real>& model, World<Real>& world);

  /// Step 1, at the world's poses and velocities, for a substep of length h.
  void find(const Real& h);
  /// Step 2. Moves the world's poses. Returns whether it parted any group.
  bool part(ContactSolver<Real>& solver);
  /// Step 3, with its looking again. Changes the world's velocities and poses. Returns the number
  /// of events, which is 0 only if nothing changed.
  int strike(ContactSolver<Real>& solver);
  /// Returns whether those mean velocities made it find the contacts anew.
  bool look_again(const Twists<Real>& mean_velocities);
  /// After step 4, with one impulse for each contact and the world's velocities: keeps the forces.
  void finish(const std::vector<Vector<Real>>& impulses);
  /// After step 4 and before finish(), from the velocities that were to keep the gaps from closing.
  [[nodiscard]] std::optional<Passage> passage(const Twists<Real>& velocities) const;

  [[nodiscard]] const ContactFinder<Real>& finder() const { return finder_; }
  [[nodiscard]] const std::vector<Contact<Real>>& contacts() const { return contacts_; }
  /// By their first contacts.
  [[nodiscard]] const std::vector<ContactGroup>& groups() const { return groups_; }
  [[nodiscard]] const std::vector<Mobility<Real>>& mobilities() const { return mobilities_; }

  /// The world's, by mover.
  [[nodiscard]] std::vector<Pose<Real>> poses() const;
  [[nodiscard]] Twists<Real> velocities() const;
  /// Those velocities, plus what the impacts have moved each mover by, over h.
  [[nodiscard]] Twists<Real> mean_of(Twists<Real> velocities) const;
  /// These change the world. A mover that no impulse can change is left alone.
  void set_velocity(std::size_t mover, const Twist<Real>& velocity);
  void displace(std::size_t mover, const Twist<Real>& displacement);

  /// State::contacts: what finish() kept, and what the next find() recalls.
  [[nodiscard]] const std::vector<ContactState<Real>>& forces() const { return forces_; }
  void set_forces(std::vector<ContactState<Real>> forces, bool has_stepped);
  /// Sets State::contacts and State::collider_forces.
  void report(State<Real>& state) const;

 private:
  void find_at_poses(const Twists<Real>& velocities);
  void recall();
  /// A displacement that adds no energy of spin.
  void relocate(std::size_t mover, const Twist<Real>& displacement);
  void form_groups();
  [[nodiscard]] std::vector<bool> parted_as_one() const;
  [[nodiscard]] bool is_struck(const Contact<Real>& contact, const Real& u_n) const;
  int strike(const ContactGroup& group, ContactSolver<Real>& solver, Twists<Real>& velocities,
             Twists<Real>& change);

  World<Real>* world_;
  ContactFinder<Real> finder_;
  Real bounce_threshold_;
  std::size_t colliders_;
  std::vector<std::array<std::size_t, 2>> joints_;  ///< their bodies
  std::vector<Node<Real>*> nodes_;                  ///< the movers after the bodies
  std::vector<ContactState<Real>> forces_;

  Real h_{};
  std::vector<Pose<Real>> poses_;  ///< as parting left them
  std::vector<Mobility<Real>> mobilities_;
  std::vector<Real> reaches_;
  Twists<Real> moved_;  ///< by the impacts
  std::vector<Contact<Real>> contacts_;
  std::vector<bool> has_taken_part_;
  std::vector<ContactGroup> groups_;
  bool has_stepped_ = false;
  std::optional<Passage> sunk_;  ///< the first pair since finish() that was found too deep
};

}  // namespace reference
