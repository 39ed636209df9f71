#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "output_file.hpp"

namespace validation {

/// An unstructured grid in VTK's XML format, with its arrays in base64.
class VtuFile {
 public:
  /// A quantity on each point, or on each cell.
  struct Field {
    std::string name;
    int components = 1;
    std::vector<double> values;
  };

  /// Of one point, three or four; those of a tetrahedron must be wound positively.
  void add_cell(std::span<const std::uint32_t> points, std::size_t first_point);

  /// Whole or not at all. @throws reports::OutputError
  void write(reports::OutputFile& file, const Field& points,
             const std::vector<const Field*>& on_points,
             const std::vector<const Field*>& on_cells) const;

 private:
  std::vector<std::uint32_t> connectivity_;
  std::vector<std::uint32_t> ends_;
  std::vector<std::uint8_t> types_;
};

}  // namespace validation
