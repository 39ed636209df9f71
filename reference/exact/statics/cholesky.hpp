#pragma once

#include <memory>

#include "exact/statics/system.hpp"

namespace reference::statics {

/// CHOLMOD's factor of a sparse symmetric matrix. Its unknowns are ordered again only when the
/// number of entries changes, so matrices with as many must have them in the same places.
class Cholesky {
 public:
  explicit Cholesky(Ledger& ledger);
  ~Cholesky();

  /// Reads the lower triangle. Returns whether the matrix is positive definite.
  /// @throws OverBudget before the factor is allocated.
  bool factorise(const Sparse& matrix);
  [[nodiscard]] Columns solve(const Columns& right) const;

 private:
  struct Library;
  std::unique_ptr<Library> library_;
  Ledger& ledger_;
  SolveCost cost_{0, 0};  // of one factorisation
  Index entries_ = -1;
};

}  // namespace reference::statics
