#include "methods/radau/tableau.hpp"

namespace hooke::detail::radau {
namespace {

/// (whole + roots · √6) / over.
struct Surd {
  int whole = 0;
  int roots = 0;
  int over = 1;

  [[nodiscard]] Scaled value() const { return Scaled((whole + roots * sqrt(Fix128(6))) / over); }
};

using SurdRow = std::array<Surd, kMostStages>;
using SurdMatrix = std::array<SurdRow, kMostStages>;

struct Coefficients {
  std::array<Scaled, kMostStages> c;
  BlockVecs a;
  BlockVecs inverse;

  Coefficients(const SurdRow& nodes, const SurdMatrix& matrix, const SurdMatrix& its_inverse) {
    const auto row = [](const SurdRow& r) {
      return BlockVec(r[0].value(), r[1].value(), r[2].value());
    };
    for (std::size_t i = 0; i < kMostStages; ++i) {
      c[i] = nodes[i].value();
      a[i] = row(matrix[i]);
      inverse[i] = row(its_inverse[i]);
    }
  }
};

// Hairer and Wanner, Solving Ordinary Differential Equations II, tables IV.5.5 and IV.5.6.
const Coefficients& coefficients(std::size_t stages) {
  // clang-format off
  static const std::array<Coefficients, kMostStages> all{
      Coefficients({{{1}}}, {{{{{1}}}}}, {{{{{1}}}}}),
      Coefficients({{{1, 0, 3}, {1}}},
                   {{{{{5, 0, 12}, {-1, 0, 12}}},
                     {{{3, 0, 4},  {1, 0, 4}}}}},
                   {{{{{3, 0, 2},  {1, 0, 2}}},
                     {{{-9, 0, 2}, {5, 0, 2}}}}}),
      Coefficients({{{4, -1, 10}, {4, 1, 10}, {1}}},
                   {{{{{88, -7, 360},    {296, -169, 1800}, {-2, 3, 225}}},
                     {{{296, 169, 1800}, {88, 7, 360},      {-2, -3, 225}}},
                     {{{16, -1, 36},     {16, 1, 36},       {1, 0, 9}}}}},
                   {{{{{4, 1, 2},        {-36, 29, 30},     {6, -4, 15}}},
                     {{{-36, -29, 30},   {4, -1, 2},        {6, 4, 15}}},
                     {{{-3, 8, 3},       {-3, -8, 3},       {5}}}}})};
  // clang-format on
  return all[stages - 1];
}

}  // namespace

Tableau::Tableau(std::size_t stage_count, Scaled length) : stages(stage_count), h(length) {
  const Coefficients& method = coefficients(stages);
  const Scaled rate = kOne / h;
  for (std::size_t i = 0; i < stages; ++i) {
    times[i] = h * method.c[i];
    integral[i] = h * method.a[i];
    derivative[i] = rate * method.inverse[i];
    shares[i] = method.a[i].in_units_of(-61);
  }
  second_derivative = apply(derivative, derivative);
}

const Tableau& Tableau::unit() {
  static const Tableau tableau(1, kOne);
  return tableau;
}

}  // namespace hooke::detail::radau
