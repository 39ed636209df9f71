// A stiff mesh that is held still rings too fast for any steps, but so slightly that its forces are
// linear. Its motion is then a sum of modes, each in closed form. They are Ritz vectors, from the
// Krylov space of what disturbs it (Wilson, Yuan and Dickens 1982), so a steady load is met
// exactly.

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <cmath>
#include <deque>
#include <map>
#include <vector>

#include "exact/lone_mesh.hpp"
#include "exact/mode.hpp"
#include "exact/statics/cholesky.hpp"

namespace reference {
namespace {

/// Its vectors list the free particles' displacements times √m, or their forces over √m.
class ModalRun final : public LoneMesh {
  using Values = statics::Values;
  using Index = statics::Index;

 public:
  ModalRun(const Model<Precise>& model, const Commission& asked)
      : LoneMesh(model),
        asked_(asked),
        ledger_{{.bytes = 0x1p31, .operations = 300 * asked.most_work()}},
        factor_(ledger_),
        roots_(3 * std::ssize(free)) {
    for (Index i = 0; i < roots_.size(); ++i) roots_[i] = std::sqrt(free[i / 3]->mass);
  }

  /// Returns false if it does not suit. The fine run is linear about the balance of the steady
  /// loads, and the coarse one about the start, so they differ by what those loads do to the
  /// frequencies.
  bool prepare() {
    start_ = gathered(&BodyState<double>::position);
    const Values velocity = gathered(&BodyState<double>::velocity);
    origin_ = start_;
    if (!is_held_still() || !factor_.factorise(stiffness())) return false;
    std::deque<Values> seeds = disturbances(velocity);
    if (!(foreseen_ < kSlight)) return false;

    if (asked_.is_fine()) origin_ += seeds.front();
    stiffness_ = stiffness();
    steady_ = force_at(origin_, only(std::nullopt));
    seeds.emplace_back(factor_.solve(steady_));
    find_modes(std::move(seeds));
    if (!(modes_.empty() || modes_.front().squared > 0)) return false;
    for (Index k = 0; k < shapes_.cols(); ++k) {
      RingingMode& mode = modes_[k];
      mode.steady = shapes_.col(k).dot(steady_);
      mode.position = shapes_.col(k).dot(start_ - origin_);
      mode.velocity = shapes_.col(k).dot(velocity);
      for (const Values& load : loads_) mode.loads.push_back(shapes_.col(k).dot(load));
    }
    ledger_.budget.operations = HUGE_VAL;
    asked_.meter.record(static_cast<std::int64_t>(ledger_.spent.operations / 256));
    return true;
  }

  // What the forces that are left out would displace it by is measured. They are γ times those that
  // are kept, for a displacement gradient γ. A ringing may resonate with them, and they shift its
  // phase.
  [[nodiscard]] ErrorEstimate shared_error() const override {
    const bool is_pressed = std::ranges::any_of(
        mechanism.world.soft_loads, [](const auto& load) { return load.pressure != 0; });
    const double lowest = modes_.empty() ? 0 : std::sqrt(modes_.front().squared);
    const double highest = modes_.empty() ? 0 : std::sqrt(modes_.back().squared);
    const double drift = gradient_ * (is_pressed || !loads_.empty() ? 1 : 64 * gradient_) * lowest *
                         mechanism.moment().time;
    const double share = std::min(2.0, 64 * gradient_ + drift);
    const double rounding = 256 * kEpsilon * length;
    const double position = 4 * left_out_ + share * ringing_;
    const double of_whole =
        displacement_ > 0 ? std::max(position / displacement_, 64 * gradient_) : 0;
    return {.position = position + rounding,
            .velocity = share * ringing_speed_ + of_whole * speed_ + rounding * highest,
            .force = of_whole * largest_force + rounding * mass * square(highest)};
  }

 private:
  static constexpr double kSlight = 1e-4;  // a displacement gradient

  [[nodiscard]] bool is_held_still() const {
    const auto moves = [](const Node<double>& node) {
      return node.pinned && node.velocity != Vector<double>{};
    };
    const auto is_led = [](const auto& part) { return part.given.curve.has_value(); };
    return std::ranges::none_of(mesh.nodes, moves) &&
           std::ranges::none_of(mechanism.world.pins, is_led) &&
           std::ranges::none_of(mechanism.world.bodies, is_led);
  }

  [[nodiscard]] Values gathered(Vector<double> BodyState<double>::*field) const {
    Values values(roots_.size());
    for (Index i = 0; i < values.size(); ++i)
      values[i] = roots_[i] * (mechanism.world.bodies[i / 3].*field)[i % 3];
    return values;
  }

  /// With that one curve at 1, and the others at 0.
  [[nodiscard]] Moment<double> only(const std::optional<std::size_t>& curve) const {
    Moment<double> moment = mechanism.moment();
    for (std::size_t i = 0; i < moment.curves.size(); ++i)
      moment.curves[i] = {curve == i ? 1.0 : 0.0};
    return moment;
  }

  /// At rest.
  Values force_at(const Values& position, const Moment<double>& moment) {
    mechanism.enter(moment);
    for (Index i = 0; i < position.size(); ++i) {
      mechanism.world.bodies[i / 3].position[i % 3] = position[i] / roots_[i];
      mechanism.world.bodies[i / 3].velocity = {};
    }
    mechanism.apply_forces();
    Values force(roots_.size());
    for (Index i = 0; i < force.size(); ++i)
      force[i] = mechanism.world.bodies[i / 3].force[i % 3] / roots_[i];
    return force;
  }

  /// The symmetric part, at the origin.
  statics::Sparse stiffness() {
    force_at(origin_, only(std::nullopt));
    Tangent tangent;
    mechanism.differentiate({}, {}, false, tangent);
    statics::Entries entries;
    for (const ForceTangent& block : tangent.forces) {
      for (std::size_t i = 0; i < 9; ++i) {
        const auto row = static_cast<Index>(3 * block.on + i / 3);
        const auto column = static_cast<Index>(3 * block.by + i % 3);
        const double half = -block.pose[i / 3][i % 3] / (2 * roots_[row] * roots_[column]);
        entries.emplace_back(row, column, half);
        entries.emplace_back(column, row, half);
      }
    }
    statics::Sparse matrix(roots_.size(), roots_.size());
    matrix.setFromTriplets(entries.begin(), entries.end());
    return matrix;
  }

  /// What the steady loads displace it by, and then what each curve's do, and each velocity that it
  /// is given. Sets the gradient that all of them are foreseen to make.
  std::deque<Values> disturbances(const Values& velocity) {
    const Values steady = force_at(origin_, only(std::nullopt));
    std::deque<Values> seeds{factor_.solve(steady)};
    foreseen_ = 2 * gradient_of(seeds.back()) + damped_strain();
    for (std::size_t i = 0; i < mechanism.world.curves.size(); ++i) {
      const Curve<double>& curve = mechanism.world.curves[i];
      double most = curve.points.empty() ? std::abs(curve.offset) + std::abs(curve.amplitude) : 0;
      for (const auto& point : curve.points) most = std::max(most, std::abs(point[1]));
      seeds.emplace_back(factor_.solve(loads_.emplace_back(force_at(origin_, only(i)) - steady)));
      foreseen_ += 2 * most * gradient_of(seeds.back());
    }
    std::map<double, Values> jolts{{0, velocity}};
    for (const Stop<double>& stop : stops) {
      if (!stop.kick) continue;
      Values& jolt = jolts.try_emplace(stop.kick->time, Values::Zero(roots_.size())).first->second;
      const auto first = static_cast<Index>(3 * stop.kick->body);
      for (Index i = 0; i < 3; ++i) jolt[first + i] += stop.kick->impulse[i] / roots_[first];
    }
    for (const auto& [time, jolt] : jolts) {
      if (jolt.isZero(0)) continue;
      // The slowest mode in it swings the furthest: by K⁻¹ v times about that mode's frequency.
      const Values swing = factor_.solve(jolt);
      foreseen_ += 2 * gradient_of(swing) * std::sqrt(jolt.dot(swing)) / swing.norm();
      seeds.push_back(jolt);
    }
    return seeds;
  }

  /// The dampers are in proportion to the stiffness only near the rest shape.
  [[nodiscard]] double damped_strain() const {
    double largest = 0;
    for (const Element<double>& element : mesh.elements) {
      const Matrix<double> f = element.deformation(mesh.nodes);
      if (element.damping > 0)
        largest = std::max(largest, size_of(transposed(f) * f + -1.0 * Matrix<double>::identity()));
    }
    return largest;
  }

  static double size_of(const Matrix<double>& m) {
    return std::sqrt(squared_norm(m.x) + squared_norm(m.y) + squared_norm(m.z));
  }

  /// The largest in any tetrahedron.
  [[nodiscard]] double gradient_of(const Values& displacement) const {
    std::vector<Node<double>> moved(mesh.nodes.size());
    for (Index i = 0; i < displacement.size(); ++i)
      moved[free[i / 3] - mesh.nodes.data()].position[i % 3] = displacement[i] / roots_[i];
    double largest = displacement.allFinite() ? 0 : HUGE_VAL;
    for (const Element<double>& element : mesh.elements)
      largest = std::max(largest, size_of(element.deformation(moved)));
    return largest;
  }

  void find_modes(std::deque<Values> seeds) {
    const Index most =
        Index{asked_.is_fine() ? 2 : 1} * (roots_.size() < 20000 ? 150 : 50) + std::ssize(seeds);
    statics::Columns basis(roots_.size(), std::min(most, roots_.size()));
    Index count = 0;
    for (; !seeds.empty() && count < basis.cols(); seeds.pop_front()) {
      Values& next = seeds.front();
      const double size = next.norm();
      for (int pass = 0; pass < 2; ++pass)
        next -= basis.leftCols(count) * (basis.leftCols(count).transpose() * next);
      if (!(next.norm() > 1e-12 * size)) continue;
      basis.col(count++) = next.normalized();
      seeds.emplace_back(factor_.solve(basis.col(count - 1)));
    }
    basis.conservativeResize(Eigen::NoChange, count);
    shapes_ = basis;
    if (count == 0) return;
    const statics::Columns pushed = stiffness_ * basis;
    const Eigen::SelfAdjointEigenSolver<statics::Columns> eigen(
        statics::Columns(basis.transpose() * pushed));
    shapes_ = basis * eigen.eigenvectors();
    for (const double value : eigen.eigenvalues()) modes_.push_back({.squared = value});
  }

  void move(double start, double span) override {
    const double beta = mesh.elements.empty() ? 0 : mesh.elements.front().damping;
    for (RingingMode& mode : modes_)
      mode.move(start, span, beta, mechanism.world.curves, mechanism.pieces);
  }

  void receive(std::size_t particle, const Vector<double>& impulse) override {
    const auto first = static_cast<Index>(3 * particle);
    for (Index k = 0; k < shapes_.cols(); ++k) {
      for (Index i = 0; i < 3; ++i)
        modes_[k].velocity += shapes_(first + i, k) * impulse[i] / roots_[first];
    }
  }

  void damp(double factor) override {
    for (RingingMode& mode : modes_) mode.velocity *= factor;
  }

  [[nodiscard]] double largest_of(const Values& scaled) const {
    return scaled.cwiseQuotient(roots_).lpNorm<Eigen::Infinity>();
  }

  // A ringing's size takes in where it is a quarter of each period on, which frames could miss.
  void place_particles() override {
    statics::Columns amounts(shapes_.cols(), 6);
    for (Index k = 0; k < amounts.rows(); ++k) {
      const RingingMode& mode = modes_[k];
      const auto [swing, rate] = mode.ringing;
      const double omega = std::sqrt(mode.squared);
      amounts.row(k) << mode.position, mode.velocity, swing, rate / omega, rate, omega * swing;
    }
    const statics::Columns sums = shapes_ * amounts;
    gradient_ =
        std::max({gradient_, foreseen_, gradient_of(sums.col(0)) + gradient_of(sums.col(3))});
    ringing_ = std::max(ringing_, largest_of(sums.col(2)) + largest_of(sums.col(3)));
    ringing_speed_ = std::max(ringing_speed_, largest_of(sums.col(4)) + largest_of(sums.col(5)));
    displacement_ = std::max({displacement_, ringing_, largest_of(origin_ + sums.col(0) - start_)});
    speed_ = std::max(speed_, largest_of(sums.col(1)));

    const Moment<double> now = mechanism.moment();
    Values missed = force_at(origin_ + sums.col(0), now) - steady_ + stiffness_ * sums.col(0);
    for (std::size_t i = 0; i < loads_.size(); ++i) missed -= now.curves[i].value * loads_[i];
    left_out_ = std::max(left_out_, largest_of(factor_.solve(missed)));
    for (Index i = 0; i < roots_.size(); ++i) free[i / 3]->velocity[i % 3] = sums(i, 1) / roots_[i];
  }

  Commission asked_;
  statics::Ledger ledger_;
  statics::Cholesky factor_;  ///< of the stiffness at the start
  Values roots_;              ///< √m
  Values start_;
  Values origin_;  ///< about which it is linear
  statics::Sparse stiffness_;
  Values steady_;
  std::vector<Values> loads_;  ///< of each curve
  statics::Columns shapes_;
  std::vector<RingingMode> modes_;
  double foreseen_ = 0;
  double gradient_ = 0;  ///< this and the rest are the largest so far
  double displacement_ = 0;
  double speed_ = 0;
  double ringing_ = 0;
  double ringing_speed_ = 0;
  double left_out_ = 0;
};

}  // namespace

std::unique_ptr<IslandSolver> by_modes(const IslandModel<Precise>& island,
                                       const Commission& asked) {
  try {
    auto run = std::make_unique<ModalRun>(island.model, asked);
    return run->prepare() ? std::move(run) : nullptr;
  } catch (const OverBudget&) {
    return nullptr;
  }
}

}  // namespace reference
