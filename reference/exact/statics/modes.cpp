// LOBPCG (Knyazev 2001), preconditioned by the factor of K + σ M. It works on a block of vectors,
// so repeated frequencies are all found, and it takes the eigenvalues from K itself, so they owe
// nothing to σ or to the rows' penalties.

#include "exact/statics/modes.hpp"

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <cmath>
#include <random>

namespace reference::statics {
namespace {

constexpr int kMostRounds = 500;
constexpr double kEigenvalueTolerance = 1e-12;
// As shares of a mode's own rate: an eigenvalue that is only rounding, and the least error in one.
constexpr double kNeutral = 1e-14;
constexpr double kLeastError = 1e-17;

class ModeSearch {
 public:
  ModeSearch(Structure& structure, const Linearisation& at, ConstrainedSolver& solver)
      : structure_(structure),
        at_(at),
        solver_(solver),
        stiffness_(0.5 * (at.stiffness + Sparse(at.stiffness.transpose()))),
        projector_(structure.ledger()) {
    if (!at.hard.rows.empty())
      Structure::prepare_projection(projector_, at.masses, at.holding_rows());
    structure.factorise_definite(solver, at, 0);
  }

  Eigenpairs run(Index count, const std::function<void(const std::string&)>& progress) {
    const Index block = std::min(at_.mass.rows(), count + std::max<Index>(4, count / 4));
    Columns earlier;
    Eigenpairs now = ritz_pairs({random_columns(block)}, block);
    count = std::min(count, now.values.size());
    if (count == 0) return now;
    for (int round = 0; round < kMostRounds; ++round) {
      const Columns residuals = allowed_forces(stiffness_ * now.vectors -
                                               at_.mass * now.vectors * now.values.asDiagonal());
      const Columns corrections = solver_.approximate(residuals);
      Index found = 0;
      while (found < count && std::abs(corrections.col(found).dot(residuals.col(found))) <=
                                  kEigenvalueTolerance * std::abs(now.values[found]) +
                                      kLeastError * rate_of(now.vectors.col(found)))
        ++found;
      if (found == count) return settled(now.vectors.leftCols(count));
      if (progress) progress(std::to_string(found) + " of " + std::to_string(count) + " modes");
      Eigenpairs next = ritz_pairs({now.vectors, corrections, earlier}, block);
      earlier = std::move(now.vectors);
      now = std::move(next);
    }
    give_up();
  }

 private:
  [[noreturn]] void give_up() const {
    Index stiffest = 0;
    at_.rates.maxCoeff(&stiffest);
    throw NoEquilibrium(structure_.layout().blocks[stiffest / 3].owner,
                        "is so much stiffer than the lowest modes that they could not be found");
  }

  [[nodiscard]] double rate_of(const Values& mode) const {
    return at_.rates.cwiseProduct(at_.masses).dot(mode.cwiseAbs2());
  }

  Values allowed(const Values& motion) {
    if (at_.hard.rows.empty()) return motion;
    const auto solution = projector_.solve(at_.masses.cwiseProduct(motion));
    if (!solution) give_up();
    return solution->x;
  }

  // Less what the rows take up.
  Columns allowed_forces(Columns forces) {
    for (auto force : forces.colwise())
      force = at_.masses.cwiseProduct(allowed(force.cwiseQuotient(at_.masses)));
    return forces;
  }

  // The engine's numbers are the same everywhere, which a distribution's are not.
  [[nodiscard]] Columns random_columns(Index count) const {
    std::minstd_rand engine;
    Columns columns(at_.mass.rows(), count);
    for (double& value : columns.reshaped()) value = 0x1p-30 * static_cast<double>(engine()) - 1;
    return at_.masses.cwiseSqrt().cwiseInverse().asDiagonal() * columns;
  }

  /// Makes `v` a unit vector at right angles to the basis, and returns what share of it was left.
  double orthogonalise(Values& v, const Eigen::Ref<const Columns>& basis) const {
    const Values weighted = at_.mass * v;
    const double before = v.dot(weighted);
    v -= basis * (basis.transpose() * weighted);
    const double after = v.dot(at_.mass * v);
    v /= std::sqrt(after);
    return std::sqrt(after / before);
  }

  // What little is left of a vector is mostly rounding, so it is projected and cleaned again.
  Columns basis_of(std::initializer_list<Columns> groups) {
    Index size = 0;
    for (const Columns& group : groups) size += group.cols();
    Columns basis(at_.mass.rows(), size);
    size = 0;
    for (const Columns& group : groups) {
      for (Index i = 0; i < group.cols(); ++i) {
        Values v = allowed(group.col(i));
        if (!(orthogonalise(v, basis.leftCols(size)) > 1e-11)) continue;
        v = allowed(v);
        if (v.dot(at_.mass * v) > 0.25 && orthogonalise(v, basis.leftCols(size)) > 0.5)
          basis.col(size++) = v;
      }
    }
    basis.conservativeResize(Eigen::NoChange, size);
    return basis;
  }

  Eigenpairs ritz_pairs(std::initializer_list<Columns> groups, Index most) {
    const Columns basis = basis_of(groups);
    if (basis.cols() == 0) return {Values(), basis};
    const Columns reduced = basis.transpose() * (stiffness_ * basis);
    const Eigen::SelfAdjointEigenSolver<Columns> dense(reduced);
    const Index kept = std::min(most, basis.cols());
    return {dense.eigenvalues().head(kept), basis * dense.eigenvectors().leftCols(kept)};
  }

  // A Rayleigh quotient is free of the rounding that the stiffest of the basis put into the rest.
  [[nodiscard]] Eigenpairs settled(Columns vectors) const {
    Values values(vectors.cols());
    for (Index i = 0; i < values.size(); ++i) {
      const Values mode = vectors.col(i);
      values[i] = mode.dot(stiffness_ * mode);
      if (std::abs(values[i]) <= kNeutral * rate_of(mode)) values[i] = 0;
    }
    return {std::move(values), std::move(vectors)};
  }

  const Structure& structure_;
  const Linearisation& at_;
  ConstrainedSolver& solver_;
  Sparse stiffness_;
  ConstrainedSolver projector_;
};

}  // namespace

Eigenpairs lowest_modes(Structure& structure, const Linearisation& at, ConstrainedSolver& solver,
                        Index count, const std::function<void(const std::string&)>& progress) {
  // A basis is three blocks, and is held with its parts and its product with K.
  const double bytes = 15.0 * sizeof(double) * static_cast<double>(at.mass.rows() * (count + 4));
  structure.ledger().require({bytes, 0});
  return ModeSearch(structure, at, solver).run(count, progress);
}

}  // namespace reference::statics
