#include "exact/statics/cholesky.hpp"

#include <suitesparse/cholmod.h>

#include <mutex>
#include <new>

namespace reference::statics {

// That any use needs, so that a solve that cannot finish is not begun.
constexpr double kFewestFactorisations = 2;

struct Cholesky::Library {
  cholmod_common common{};
  cholmod_factor* factor = nullptr;

  Library() {
    cholmod_l_start(&common);
    common.print = 0;
    common.final_ll = 1;  // L D Lᵀ would not notice a negative pivot
    common.quick_return_if_not_posdef = 1;
  }
  Library(const Library&) = delete;
  Library& operator=(const Library&) = delete;
  ~Library() {
    cholmod_l_free_factor(&factor, &common);
    cholmod_l_finish(&common);
  }

  // The matrices are well formed, so only their size can make a call fail.
  void check() const {
    if (common.status < CHOLMOD_OK) throw std::bad_alloc();
  }

  SolveCost order(cholmod_sparse& matrix) {
    static std::mutex metis;  // its random numbers are global
    const std::lock_guard lock(metis);
    cholmod_l_free_factor(&factor, &common);
    factor = cholmod_l_analyze(&matrix, &common);
    check();
    const double values = factor->is_super != 0
                              ? static_cast<double>(factor->xsize + factor->maxcsize)
                              : 2 * common.lnz;
    return {.bytes = values * sizeof(double), .operations = common.fl};
  }
};

Cholesky::Cholesky(Ledger& ledger) : library_(std::make_unique<Library>()), ledger_(ledger) {}

Cholesky::~Cholesky() { ledger_.spent.bytes -= cost_.bytes; }

bool Cholesky::factorise(const Sparse& matrix) {
  cholmod_sparse view{};
  view.nrow = view.ncol = matrix.rows();
  view.nzmax = matrix.nonZeros();
  view.p = const_cast<Index*>(matrix.outerIndexPtr());
  view.i = const_cast<Index*>(matrix.innerIndexPtr());
  view.x = const_cast<double*>(matrix.valuePtr());
  view.stype = -1;
  view.itype = CHOLMOD_LONG;
  view.xtype = CHOLMOD_REAL;
  view.dtype = CHOLMOD_DOUBLE;
  view.sorted = view.packed = 1;
  if (matrix.nonZeros() != entries_) {
    const SolveCost cost = library_->order(view);
    ledger_.require({cost.bytes - cost_.bytes, kFewestFactorisations * cost.operations});
    ledger_.charge({cost.bytes - cost_.bytes, 0});
    cost_ = cost;
    entries_ = matrix.nonZeros();
  }
  ledger_.charge({0, cost_.operations});
  cholmod_l_factorize(&view, library_->factor, &library_->common);
  library_->check();
  return library_->factor->minor == view.nrow;
}

Columns Cholesky::solve(const Columns& right) const {
  ledger_.charge({0, 4 * cost_.bytes / sizeof(double) * static_cast<double>(right.cols())});
  Columns result(right.rows(), right.cols());
  cholmod_dense view{};
  view.nrow = view.d = right.rows();
  view.ncol = right.cols();
  view.nzmax = right.size();
  view.x = const_cast<double*>(right.data());
  view.xtype = CHOLMOD_REAL;
  view.dtype = CHOLMOD_DOUBLE;
  cholmod_dense* solution = cholmod_l_solve(CHOLMOD_A, library_->factor, &view, &library_->common);
  library_->check();
  std::copy_n(static_cast<const double*>(solution->x), result.size(), result.data());
  cholmod_l_free_dense(&solution, &library_->common);
  return result;
}

}  // namespace reference::statics
