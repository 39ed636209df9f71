#pragma once

// The names of what can touch.

#include <compare>
#include <cstddef>
#include <cstdint>
#include <optional>

namespace reference {

enum class PartKind { collider, body, deformable };

struct Part {
  PartKind kind = PartKind::body;
  std::size_t index = 0;

  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 takes the implied `!= 0` for a pointer
  friend auto operator<=>(const Part&, const Part&) = default;
};

/// `rigid`, and then the items of the list of deformables' contacts in contact-method.md.
enum class FeatureKind {
  rigid,
  particle,
  end_edge,
  end_face,
  axis_edge,
  vertex_of_a,
  vertex_of_b,
  edge_edge
};

/// An end, corner, particle, edge or face of each part, by index. One that is not recalled is 0.
struct Features {
  FeatureKind kind = FeatureKind::rigid;
  std::uint32_t a = 0;
  std::uint32_t b = 0;

  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 takes the implied `!= 0` for a pointer
  friend auto operator<=>(const Features&, const Features&) = default;
};

/// What may have passed through something, and that thing if it is known.
struct Passage {
  Part part;
  std::optional<Part> other;
};

}  // namespace reference
