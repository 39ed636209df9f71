#include "methods/radau/links.hpp"

#include <algorithm>

namespace hooke::detail::radau {
namespace {

Row::Law law_of(const ConstraintRow& row, bool has_target) {
  switch (row.response) {
    case RowResponse::hard:
      require(!has_target || row.velocity_target == 0,
              "radau cannot hold a row at a target and move it at a target velocity");
      return has_target ? Row::Law::hard : Row::Law::motor;
    case RowResponse::force_spring:
      return Row::Law::spring;
    case RowResponse::acceleration_spring:
      return Row::Law::acceleration_spring;
    case RowResponse::spring_model:
      break;
  }
  switch (row.model) {
    case SpringModel::ForceBased:
      return Row::Law::spring;
    case SpringModel::AccelerationBased:
      return Row::Law::acceleration_spring;
    case SpringModel::Disabled:
      return Row::Law::none;
    case SpringModel::VelocityBased:
      break;
  }
  throw std::invalid_argument(
      "radau takes no velocity-based row, whose stiffness depends on the substep");
}

Gauge gauge_of(const RowDescription& row) {
  const BlockVec direction(row.direction);
  switch (row.kind) {
    case RowDescription::Kind::point:
      return {.axis = static_cast<std::uint8_t>(row.direction.x != 0   ? 0
                                                : row.direction.y != 0 ? 1
                                                                       : 2)};
    case RowDescription::Kind::along:
      return {.kind = Gauge::Kind::along, .in_a = direction};
    case RowDescription::Kind::distance:
      require(!row.has_hard_target() || *row.target != 0,
              "radau takes no hard distance row with the target 0; use a ball joint");
      return {.kind = Gauge::Kind::distance};
    case RowDescription::Kind::dot:
      return {.kind = Gauge::Kind::cosine, .in_a = direction, .in_b = BlockVec(row.direction_b)};
    case RowDescription::Kind::twist:
      break;
  }
  if (!row.has_hard_target()) return {.kind = Gauge::Kind::about, .in_a = direction};
  return {.kind = Gauge::Kind::twist,
          .in_a = direction,
          .in_b = BlockVec(rotate(conjugate(row.rest), row.direction))};
}

void append(Island& island, const Row& row) {
  Link& link = island.links.back();
  if (link.row_count++ == 0) link.first_row = island.rows.size();
  link.needs_line |= row.gauge.needs_line();
  island.has_hard_rows |= row.is_hard();
  island.has_limits |= row.has_limit();
  island.rows.push_back(row);
}

/// A row for each of the world's axes, unless it would exert nothing.
void append_three(Island& island, Gauge gauge, Fix128 stiffness, Fix128 damping) {
  if (stiffness == 0 && damping == 0) return;
  for (gauge.axis = 0; gauge.axis < 3; ++gauge.axis)
    append(island, {.gauge = gauge, .stiffness = Scaled(stiffness), .damping = Scaled(damping)});
}

void append_clamp(Island& island, const SpringClamps& clamps, const Vec3& direction, bool is_at_b) {
  using enum Gauge::Kind;
  const auto gauge = [&](Gauge::Kind at_a, Gauge::Kind at_b) {
    const BlockVec unit(normalized(direction));
    return is_at_b ? Gauge{.kind = at_b, .in_b = unit} : Gauge{.kind = at_a, .in_a = unit};
  };
  append_three(island, gauge(bend_a, bend_b), clamps.torque, 0);
  append_three(island, gauge(sideways_a, sideways_b), 0, clamps.tangent_damping);
  if (!clamps.tangent_force) return;
  append(island, {.gauge = gauge(lean_a, lean_b),
                  .law = Row::Law::given,
                  .stiffness = Scaled(clamps.torque),
                  .preload = Scaled(*clamps.tangent_force)});
}

}  // namespace

void Row::take_law(const ConstraintRow& row, Scaled h) {
  law = law_of(row, target.has_value());
  stiffness = is_hard() ? Scaled() : Scaled(row.stiffness);
  damping = is_hard() ? Scaled() : Scaled(row.damping);
  target_velocity = Scaled(row.velocity_target);
  restitution = Scaled(row.restitution);
  bounce_threshold = Scaled(row.bounce_threshold);
  least = -kUnlimited;
  most = kUnlimited;
  if (row.min_force != Fix128::lowest()) least = Scaled(row.min_force);
  if (row.max_force != Fix128::max()) most = Scaled(row.max_force);
  if (row.min_impulse != Fix128::lowest()) least = std::max(least, Scaled(row.min_impulse) / h);
  if (row.max_impulse != Fix128::max()) most = std::min(most, Scaled(row.max_impulse) / h);
  require(least <= most, "a row's force limits and impulse limits exclude each other");
}

void add_spring(Island& island, Link link, const SpringJoint& spring) {
  link.kind = Link::Kind::spring;
  link.anchor_a = BlockVec(spring.local_anchor_a);
  link.anchor_b = BlockVec(spring.local_anchor_b);
  island.links.push_back(link);
  if (spring.rest_length == 0) return append_three(island, {}, spring.stiffness, spring.damping);

  append(island, {.gauge = {.kind = Gauge::Kind::distance},
                  .stiffness = Scaled(spring.stiffness),
                  .damping = Scaled(spring.damping),
                  .target = spring.rest_length});
  if (spring.isotropic_damper) append_three(island, {Gauge::Kind::sideways}, 0, spring.damping);
  const SpringClamps& clamps = spring.clamps;
  if (clamps.direction_a) append_clamp(island, clamps, *clamps.direction_a, false);
  if (clamps.direction_b) append_clamp(island, clamps, *clamps.direction_b, true);
  if (clamps.any()) append_three(island, {Gauge::Kind::spin}, 0, clamps.angular_damping);
}

void add_joint(Island& island, Link link, const JointDescription& joint, Scaled h) {
  link.kind = Link::Kind::joint;
  const bool can_turn = island.members[link.a].turns() || island.members[link.b].turns();
  const RowDescription* anchored = nullptr;
  for (std::size_t source = 0; source < joint.rows.size(); ++source) {
    const RowDescription& described = joint.rows[source];
    Row row{.target = described.target, .curve = described.curve};
    naming_row(link.index, source, [&] {
      row.gauge = gauge_of(described);
      row.take_law(described.law, h);
    });
    const bool is_angular = row.gauge.is_angular();
    if (is_angular && !can_turn) row.law = Row::Law::none;

    if (source == 0 ||
        (!is_angular && anchored != nullptr &&
         (anchored->anchor_a != described.anchor_a || anchored->anchor_b != described.anchor_b))) {
      link.first_source = source;
      island.links.push_back(link);
    }
    Link& current = island.links.back();
    if (described.kind == RowDescription::Kind::twist) current.unrest = conjugate(described.rest);
    if (!is_angular) {
      anchored = &described;
      current.anchor_a = BlockVec(described.anchor_a);
      current.anchor_b = BlockVec(described.anchor_b);
    }
    append(island, row);
  }
}

void add_pin(Island& island, Link link, const Vec3& anchor) {
  link.kind = Link::Kind::pin;
  link.anchor_a = BlockVec(anchor);
  island.links.push_back(link);
  for (std::uint8_t axis = 0; axis < 3; ++axis)
    append(island, {.gauge = {.axis = axis}, .law = Row::Law::hard});
}

void add_own_joint(Island& island, Link link, const RowJoint& joint, std::size_t row_count) {
  link.kind = Link::Kind::joint;
  link.own = &joint;
  island.links.push_back(link);
  // Until it is asked, at each substep, a row may be anything.
  for (std::size_t i = 0; i < row_count; ++i)
    append(island, {.law = Row::Law::hard, .least = Scaled()});
  island.asked.resize(std::max(island.asked.size(), 2 * row_count));
}

}  // namespace hooke::detail::radau
