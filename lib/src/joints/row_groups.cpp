#include "joints/row_groups.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include "execution/colouring.hpp"

namespace hooke::detail {
namespace {

/// Calls `visit(rows)` for each of a joint's blocks, in turn.
template <class Visit>
void for_each_block(const Joint& joint, std::vector<std::uint32_t>& equalities,
                    const Visit& visit) {
  equalities.clear();
  for (std::uint32_t row = 0; row < joint.row_count; ++row) {
    if (rank_of(joint.law(row)) == Rank::plain_equality) equalities.push_back(row);
  }
  for (const Rank wanted : {Rank::drive, Rank::ordinary, Rank::inequality}) {
    for (std::uint32_t row = 0; row < joint.row_count; ++row) {
      if (rank_of(joint.law(row)) == wanted) visit(std::span<const std::uint32_t>(&row, 1));
      if (wanted == Rank::ordinary && !equalities.empty() && row == equalities.front())
        visit(std::span<const std::uint32_t>(equalities));
    }
  }
}

bool is_bare(const RowDescription& row) {
  const ConstraintRow& law = row.law;
  return row.kind != RowDescription::Kind::twist && row.target && !row.curve && is_bond(law) &&
         !law.keep_bias && law.restitution == 0 && law.velocity_target == 0;
}

void find_shape(const Joint& joint, std::span<const std::uint32_t> rows,
                std::span<const SolverBody> bodies, RowGroups::Shape& shape) {
  using Kind = RowDescription::Kind;
  BlockShape& common =
      shape.common = {.row_count = rows.size(),
                      .spins = {bodies[joint.body0].spins, bodies[joint.body1].spins},
                      .is_own = joint.description == nullptr,
                      .is_bare = joint.description != nullptr};
  shape.rows.assign(rows.size(), {});
  const RowDescription* anchored = nullptr;
  for (std::size_t k = 0; k < rows.size() && !common.is_own; ++k) {
    const RowDescription& row = joint.description->rows[rows[k]];
    RowShape& own = shape.rows[k] = {.kind = row.kind};
    common.is_bare = common.is_bare && is_bare(row);
    if (row.kind == Kind::point) own.axis = row.direction.x != 0 ? 0 : row.direction.y != 0 ? 1 : 2;
    if (row.kind == Kind::dot || row.kind == Kind::twist) continue;
    common.linear_rows = k + 1;
    own.has_new_anchors = anchored == nullptr || anchored->anchor_a != row.anchor_a ||
                          anchored->anchor_b != row.anchor_b;
    anchored = &row;
  }
  common.has_law = !common.is_bare && rank_of(joint.law(rows[0])) != Rank::plain_equality;
  // A block with nothing to turn keeps a linear part of zeros, so that it has a part.
  if (common.is_own || !(common.spins[0] || common.spins[1])) common.linear_rows = rows.size();
  common.is_pinned = !common.is_own && common.linear_rows == 3;
  for (std::size_t k = 0; k < 3 && common.is_pinned; ++k)
    common.is_pinned = shape.rows[k].kind == Kind::point && shape.rows[k].axis == k;
  if (common.linear_rows > 0) common.parts[common.part_count++] = kLinear;
  if (common.spins[0]) common.parts[common.part_count++] = kSpinB;
  if (common.spins[1]) common.parts[common.part_count++] = kSpinA;
  if (common.is_own) common.parts[common.part_count++] = kLinearA;
  shape.known = common == kRodShape     ? CommonShape::rod
                : common == kHingeShape ? CommonShape::hinge
                                        : CommonShape::none;
}

void find_key(const RowGroups::Shape& shape, std::vector<int>& key) {
  const BlockShape& common = shape.common;
  key.assign({common.spins[0], common.spins[1], common.is_own, common.has_law, common.is_bare});
  for (const RowShape& row : shape.rows)
    key.insert(key.end(), {static_cast<int>(row.kind), row.axis, row.has_new_anchors});
}

/// A block, before it has its place.
struct UnplacedBlock {
  std::uint32_t colour;
  std::uint32_t turn;
  std::uint32_t shape;
  std::uint32_t place;
  RowBlock block;

  [[nodiscard]] auto group() const { return std::tuple(colour, turn, shape); }
};

}  // namespace

RowGroups::RowGroups(std::span<const Joint> joints, std::span<const SolverBody> bodies,
                     std::span<const std::uint32_t> links) {
  Colouring colouring(bodies.size());
  for (const Joint& joint : joints) {
    colouring.add(std::array{joint.body0, joint.body1}, [&](std::size_t body) {
      return joint.source != nullptr && bodies[body].movable;
    });
  }
  order = colouring.order();

  const auto count_of = [](const auto& list) { return static_cast<std::uint32_t>(list.size()); };
  std::vector<UnplacedBlock> all;
  std::map<std::vector<int>, std::uint32_t> known;
  std::vector<std::uint32_t> equalities;
  std::vector<int> key;
  Shape shape;
  for (const std::uint32_t index : order) {
    const Joint& joint = joints[index];
    first_places.push_back(count_of(all));
    for_each_block(joint, equalities, [&](std::span<const std::uint32_t> own) {
      find_shape(joint, own, bodies, shape);
      find_key(shape, key);
      const auto [found, is_new] = known.try_emplace(key, count_of(shapes));
      if (is_new) shapes.push_back(shape);
      all.push_back({colouring.colours()[index],
                     count_of(all) - first_places.back(),
                     found->second,
                     count_of(all),
                     {{links[joint.body0], links[joint.body1]}, index, count_of(rows), 0}});
      rows.insert(rows.end(), own.begin(), own.end());
    });
  }
  first_places.push_back(count_of(all));
  std::stable_sort(all.begin(), all.end(), [](const UnplacedBlock& a, const UnplacedBlock& b) {
    return a.group() < b.group();
  });

  places.resize(all.size());
  blocks.reserve(all.size());
  // Groups too small for any vector share their lines with others of their shape.
  constexpr std::size_t kNarrowest = 4;
  constexpr std::size_t kLanes = RowBlock::kSideBySide;
  std::vector<std::size_t> free_words(shapes.size());
  std::size_t line_count = 0;
  for (std::size_t first = 0, end = 0; first < all.size(); first = end) {
    while (end < all.size() && all[end].group() == all[first].group()) ++end;
    std::size_t& word = free_words[all[first].shape];
    if (end - first >= kNarrowest) word = 0;
    for (const UnplacedBlock& each : std::span(all).subspan(first, end - first)) {
      if (word % kLanes == 0) {
        word = line_count * kLanes;
        line_count += BlockLayout(shapes[each.shape].common).size;
      }
      places[each.place] = {count_of(groups), count_of(blocks)};
      blocks.emplace_back(each.block).first_word = word++;
    }
    groups.push_back({all[first].shape, first, end - first});
  }
  lines.resize(line_count);
}

}  // namespace hooke::detail
