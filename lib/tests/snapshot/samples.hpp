#pragma once

#include <string>
#include <vector>

#include "hooke/hooke.hpp"

namespace hooke::tests {

using Bytes = std::vector<std::uint8_t>;

/// Every kind of part that a snapshot holds whole, with another value in each field. No step has
/// touched it, so it is the same in every revision: format1.snapshot holds it.
World every_field();

/// A spring along x: a RowJoint that the library does not know.
class OwnSpring : public RowJoint {
 public:
  [[nodiscard]] std::size_t row_count() const override { return 1; }
  void write_rows(const Pose& pose0, const Pose& pose1,
                  std::span<ConstraintRow> rows) const override;
};

/// With its length and checksums made right again, as by a faulty writer.
Bytes resealed(Bytes snapshot);

/// The first difference in words, or `none`.
std::string difference(const World& first, const World& second);

World restored(const Bytes& snapshot, World world = World());

void expect_to_go_on_alike(World a, World b);

/// Of a file in this folder.
std::string path_of(const std::string& name);

}  // namespace hooke::tests
