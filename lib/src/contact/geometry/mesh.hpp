#pragma once

#include "contact/finder.hpp"

namespace hooke::detail::geometry {

/// A list of numbers for each of a range of owners.
class Lists {
 public:
  Lists() = default;
  /// From pairs of an owner and a number.
  Lists(std::size_t owners, std::vector<std::array<std::uint32_t, 2>> entries);

  [[nodiscard]] std::span<const std::uint32_t> operator[](std::size_t owner) const {
    return std::span(numbers_).subspan(starts_[owner], starts_[owner + 1] - starts_[owner]);
  }

 private:
  std::vector<std::uint32_t> starts_;
  std::vector<std::uint32_t> numbers_;
};

using Edge = std::array<std::uint32_t, 2>;  ///< the lower particle first

/// A deformable's features, and which of them adjoin.
struct Mesh {
  explicit Mesh(const Shapes::Mesh& given);

  Scaled size;  ///< zero if it has no tetrahedra
  std::vector<Tetrahedron> tetrahedra;
  std::vector<Triangle> faces;
  std::vector<Edge> edges;
  Lists faces_of_particles;
  Lists edges_of_particles;
  Lists faces_of_edges;
  std::vector<Scaled> depths;  ///< of the faces

  [[nodiscard]] bool is_vertex(std::uint32_t particle) const {
    return faces.empty() || !faces_of_particles[particle].empty();
  }
};

}  // namespace hooke::detail::geometry
