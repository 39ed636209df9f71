#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

namespace reference {

/// Replaces b by A⁻¹ b, by Gaussian elimination with partial pivoting. A is stored by rows, and is
/// overwritten. Returns false if the result is not finite.
inline bool solve_dense(std::vector<double>& a, std::vector<double>& b, std::int64_t& work) {
  const std::size_t n = b.size();
  for (std::size_t k = 0; k < n; ++k) {
    std::size_t best = k;
    for (std::size_t i = k + 1; i < n; ++i) {
      if (std::abs(a[i * n + k]) > std::abs(a[best * n + k])) best = i;
    }
    double* pivot = &a[k * n];
    if (best != k) {
      std::swap_ranges(pivot + k, pivot + n, &a[best * n + k]);
      std::swap(b[k], b[best]);
    }
    std::size_t end = n;
    while (end > k + 1 && pivot[end - 1] == 0) --end;
    for (std::size_t i = k + 1; i < n; ++i) {
      double* row = &a[i * n];
      if (row[k] == 0) continue;
      const double factor = row[k] / pivot[k];
      for (std::size_t j = k + 1; j < end; ++j) row[j] -= factor * pivot[j];
      b[i] -= factor * b[k];
      work += static_cast<std::int64_t>(end - k);
    }
  }
  for (std::size_t k = n; k-- > 0;) {
    for (std::size_t j = k + 1; j < n; ++j) b[k] -= a[k * n + j] * b[j];
    b[k] /= a[k * n + k];
  }
  work += static_cast<std::int64_t>(4 * n * n);
  return std::ranges::all_of(b, [](double x) { return std::isfinite(x); });
}

}  // namespace reference
