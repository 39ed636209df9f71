#include "exact/series/tree.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "model/conversion.hpp"

namespace reference::series {
namespace {

using Widened = Conversion<Tree::Real, double>;

TreeSolver::Column column_of(const Vec& along, const Vec& about) {
  return {along.x, along.y, along.z, about.x, about.y, about.z};
}
Vec along_of(const TreeSolver::Column& c) { return {c[0], c[1], c[2]}; }
Vec about_of(const TreeSolver::Column& c) { return {c[3], c[4], c[5]}; }

/// Whether its rows always hold, are independent on that body, and are so nearly closed that one
/// step of Newton's method leaves nothing.
bool can_carry(const Mechanism<Tree::Real>& mechanism, const Link& link, std::size_t body) {
  for (std::size_t i = link.first; i < link.end; ++i) {
    const RowLaw<Tree::Real>& law = mechanism.law(i);
    const RowState<Tree::Real>& row = mechanism.rows[i];
    if (!law.is_rigid() || law.is_limited() || law.curve || law.coordinate == Coordinate::angle ||
        (law.is_angular() && !mechanism.world.bodies[body].turnable) ||
        !(abs(row.error) <= 0x1p-40))
      return false;
  }
  return link.end - link.first <= 6;
}

}  // namespace

std::vector<Tree::Branch> Tree::branches_of(const Mechanism<Real>& mechanism) {
  const std::size_t count = mechanism.dynamic();
  std::vector<std::vector<const Link*>> links_on(count);
  std::vector<Branch> branches(1);
  for (const Link& link : mechanism.linkage.links) {
    const auto [low, high] = std::minmax(link.bodies[0], link.bodies[1]);
    if (high >= count) {
      if (branches[0].link != nullptr || low >= count) return {};
      branches[0] = {low, 0, &link};
    } else {
      for (const std::size_t body : link.bodies) links_on[body].push_back(&link);
    }
  }
  for (std::size_t i = 0; i < branches.size() && branches.size() <= count; ++i) {
    const Branch branch = branches[i];
    if (branch.link != nullptr && !can_carry(mechanism, *branch.link, branch.body)) return {};
    for (const Link* link : links_on[branch.body]) {
      if (link != branch.link)
        branches.push_back({link->bodies[link->bodies[0] == branch.body ? 1 : 0], i, link});
    }
  }
  // A loop is walked round until there are too many.
  return branches.size() == count ? branches : std::vector<Branch>{};
}

Tree::Tree(Mechanism<Real>& mechanism, std::vector<Branch> branches, double blur)
    : mechanism_(mechanism),
      branches_(std::move(branches)),
      blur_(blur),
      bodies_(branches_.size() + 1),
      joints_(branches_.size()),
      entries_(branches_.size()) {
  solver_.nodes.resize(branches_.size());
  for (std::size_t i = 0; i < branches_.size(); ++i) {
    const auto& [body, parent, link] = branches_[i];
    bodies_[i].turns = mechanism.world.bodies[body].turnable;
    JointTerms& joint = joints_[i];
    joint.a = i == 0 ? &bodies_.back() : &bodies_[parent];
    joint.b = &bodies_[i];
    if (link == nullptr) continue;
    if (link->bodies[0] == body) std::swap(joint.a, joint.b);
    joint.rows.reserve(link->end - link->first);
    for (std::size_t row = link->first; row < link->end; ++row)
      joint.rows.emplace_back(mechanism.law(row).coordinate);
    solver_.nodes[i].parent = parent;
    solver_.nodes[i].rows = std::ssize(joint.rows);
  }
}

Vec Tree::narrowed(const Vector<Real>& v) {
  Vec result = Conversion<double, Real>::of(v);
  for (std::size_t c = 0; blur_ > 0 && c < 3; ++c) {
    if (result[c] != 0) result[c] *= 1 + blur_ * (static_cast<double>(dice_()) / 0x1p30 - 1);
  }
  return result;
}

void Tree::read_matrix(std::size_t i) {
  const RigidBody<Real>& body = mechanism_.world.bodies[branches_[i].body];
  TreeSolver::Node& node = solver_.nodes[i];
  node.mass.diagonal().head<3>().setConstant(static_cast<double>(body.given.mass));
  const Quaternion<double> q = Conversion<double, Real>::of(body.orientation);
  for (std::size_t c = 0; body.turnable && c < 3; ++c) {
    const Vec moments = Conversion<double, Real>::of(*body.given.inertia);
    bodies_[i].inertia[c] = rotate(q, scale(moments, rotate_back(q, Vec::unit(c))));
    node.mass.col(3 + static_cast<Eigen::Index>(c)) = column_of({}, bodies_[i].inertia[c]);
  }
  JointTerms& joint = joints_[i];
  const bool is_b = joint.b == &bodies_[i];
  for (std::size_t r = 0; r < joint.rows.size(); ++r) {
    const Reading<Real>& read = mechanism_.rows[branches_[i].link->first + r].reading;
    const Reading<double> j{0, narrowed(read.linear),
                            joint.a->turns ? narrowed(read.angular_a) : Vec{},
                            joint.b->turns ? narrowed(read.angular_b) : Vec{}};
    joint.rows[r].linear = j.linear;
    joint.rows[r].length = static_cast<double>(read.value);
    const auto row = static_cast<Eigen::Index>(r);
    (is_b ? node.on_parent : node.on_self).row(row) = column_of(-j.linear, -j.angular_a);
    (is_b ? node.on_self : node.on_parent).row(row) = column_of(j.linear, j.angular_b);
  }
}

// The least changes, by mass, of the poses and of the velocities.
void Tree::project(double share, bool is_jolted) {
  for (const bool is_of_poses : {true, false}) {
    for (std::size_t i = 0; i < branches_.size(); ++i) {
      entries_[i] = {};
      for (std::size_t r = 0; r < joints_[i].rows.size(); ++r) {
        const RowState<Real>& row = mechanism_.rows[branches_[i].link->first + r];
        entries_[i].joint[static_cast<Eigen::Index>(r)] =
            -static_cast<double>(is_of_poses ? row.error : row.slip);
      }
    }
    is_jolted ? void(solver_.solve_to(share, entries_)) : solver_.solve(entries_);
    for (std::size_t i = 0; i < branches_.size(); ++i) {
      RigidBody<Real>& body = mechanism_.world.bodies[branches_[i].body];
      (is_of_poses ? body.position : body.velocity) += Widened::of(along_of(entries_[i].body));
      if (!body.turnable) continue;
      const Vector<Real> about = Widened::of(about_of(entries_[i].body));
      if (is_of_poses) body.orientation = turned(body.orientation, about);
      if (!is_of_poses) body.angular_velocity += about;
    }
  }
}

// Of orders 0 and 1.
void Tree::read_terms(std::size_t i) {
  const RigidBody<Real>& body = mechanism_.world.bodies[branches_[i].body];
  BodyTerms& terms = bodies_[i];
  terms.foresee(1);
  terms.position[1] = narrowed(body.velocity);
  if (terms.turns) terms.add_spin(1, narrowed(body.angular_velocity));

  JointTerms& joint = joints_[i];
  for (std::size_t r = 0; r < joint.rows.size(); ++r) {
    const RowLaw<Real>& law = mechanism_.law(branches_[i].link->first + r);
    RowTerms& row = joint.rows[r];
    if (row.coordinate == Coordinate::square) {
      row.vectors[0][0] = narrowed(law.axis_a.in_world());
      row.vectors[1][0] = narrowed(law.axis_b.in_world());
    } else if (row.coordinate != Coordinate::point) {
      row.vectors[0][0] = row.linear;
    }
    if (r > 0) continue;
    const Span<Real> ends = law.span();
    joint.arm_a = narrowed(ends.from.arm);
    joint.arm[0] = narrowed(ends.to.arm);
    joint.span[0] = narrowed(ends.separation());
    joint.lever[0] = joint.arm_a + joint.span[0];
  }
}

void Tree::take_order(std::size_t i, std::size_t k) {
  const std::size_t n = k + 2;
  const auto& [gain, forces] = entries_[i];
  bodies_[i].position[n] = along_of(gain) / static_cast<double>(n * (n - 1));
  if (bodies_[i].turns) bodies_[i].add_spin(n, about_of(gain) / static_cast<double>(n - 1));
  for (std::size_t r = 0; r < joints_[i].rows.size(); ++r)
    joints_[i].take_force(joints_[i].rows[r], k, forces[static_cast<Eigen::Index>(r)]);
}

// The accelerations of order k are those that make the rows' terms of order k + 2 vanish. A large
// tree's time goes into fetching its terms, so all that needs them is done in one pass.
[[gnu::flatten]] void Tree::find_order(std::size_t k, double share) {
  const std::size_t n = k + 2;
  for (std::size_t i = 0; i < branches_.size(); ++i) {
    if (k > 0) take_order(i, k - 1);
    bodies_[i].foresee(n);
    if (k == 0) {
      const Body<Real>& given = mechanism_.world.bodies[branches_[i].body].given;
      bodies_[i].force = narrowed(given.force + given.mass * mechanism_.world.settings.gravity);
      if (bodies_[i].turns) bodies_[i].torque += narrowed(given.torque);
    }
    JointTerms& joint = joints_[i];
    joint.follow(n - 1);
    joint.follow(n);
    joint.exert_known(k);
    entries_[i].joint.setZero();
    for (std::size_t r = 0; r < joint.rows.size(); ++r) {
      entries_[i].joint[static_cast<Eigen::Index>(r)] =
          -static_cast<double>(n * (n - 1)) * joint.coordinate(joint.rows[r], n);
    }
  }
  for (std::size_t i = 0; i < branches_.size(); ++i)
    entries_[i].body = column_of(bodies_[i].force, bodies_[i].torque);
  // Long chains and light links can lose digits, and the first orders show whether they do.
  if (k < 3 || refines_) {
    refines_ = solver_.solve_to(share, entries_) || refines_;
  } else {
    solver_.solve(entries_);
  }
}

bool Tree::begin(double share, bool is_jolted, std::vector<Real>& forces) {
  mechanism_.read_rows();
  for (std::size_t i = 0; i < branches_.size(); ++i) read_matrix(i);
  if (!solver_.factorise()) return false;
  project(share, is_jolted);
  for (std::size_t i = 0; i < branches_.size(); ++i) read_terms(i);
  refines_ = false;
  find_order(0, share);
  for (std::size_t i = 0; i < branches_.size(); ++i) {
    for (std::size_t r = 0; r < joints_[i].rows.size(); ++r)
      forces[branches_[i].link->first + r] = entries_[i].joint[static_cast<Eigen::Index>(r)];
  }
  return true;
}

double Tree::expand(std::size_t degree, double share) {
  for (std::size_t k = 1; k + 2 <= degree; ++k) find_order(k, share);
  for (std::size_t i = 0; i < branches_.size(); ++i) take_order(i, degree - 2);
  double longest = HUGE_VAL;
  // A motion that is even or odd in time has every other term zero.
  for (const std::size_t n : {degree - 1, degree}) {
    double largest = 0;
    for (const BodyTerms& body : bodies_) {
      double size = squared_norm(body.position[n]) / square(mechanism_.length());
      for (const Vec& axis : body.axes[n]) size += squared_norm(axis) / 2;
      if (!std::isfinite(size)) return NAN;
      largest = std::max(largest, size);
    }
    // In such a step each term is about an eighth of the one before.
    const double allowed = n < degree ? 8 * share : share;
    longest = std::min(longest, std::pow(allowed / std::sqrt(largest), 1 / static_cast<double>(n)));
  }
  return longest;
}

void Tree::move(std::size_t degree, const Real& h) {
  const auto time = static_cast<double>(h);
  for (std::size_t i = 0; i < branches_.size(); ++i) {
    RigidBody<Real>& body = mechanism_.world.bodies[branches_[i].body];
    const BodyTerms& terms = bodies_[i];
    const Bend bend(terms.position, degree, time);
    body.position += h * body.velocity + Widened::of(bend.value);
    body.velocity += Widened::of(bend.slope);
    if (!terms.turns) continue;
    Columns change{};  // of its axes
    Vec gain;
    for (std::size_t n = degree; n > 0; --n) {
      for (std::size_t c = 0; c < 3; ++c) change[c] = time * (change[c] + terms.axes[n][c]);
      if (n < degree) gain = time * (gain + terms.spin[n]);
    }
    // 4 w times the quaternion of those axes, which are well short of half a turn.
    const auto& [x, y, z] = change;
    const Quaternion<Real> turn = normalised(Quaternion<Real>{
        4 + Real(x.x + y.y + z.z), Widened::of(Vec{y.z - z.y, z.x - x.z, x.y - y.x})});
    body.orientation = turn * body.orientation;
    body.angular_velocity = rotate(turn, body.angular_velocity + Widened::of(gain));
  }
}

}  // namespace reference::series
