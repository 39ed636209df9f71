#include "hooke/joints.hpp"

#include "c/handle.hpp"
#include "execution/require.hpp"

namespace hooke::c {

constexpr std::array kResponses{RowResponse::hard, RowResponse::force_spring,
                                RowResponse::acceleration_spring, RowResponse::spring_model};
constexpr std::array kHints{SolveHint::none, SolveHint::drive, SolveHint::equality,
                            SolveHint::inequality};
constexpr std::array kModels{SpringModel::VelocityBased, SpringModel::AccelerationBased,
                             SpringModel::ForceBased, SpringModel::Disabled};
constexpr std::array kCoordinateKinds{Coordinate::Kind::linear, Coordinate::Kind::angular,
                                      Coordinate::Kind::distance};
constexpr std::array kJointKinds{JointKind::hinge,       JointKind::ball,      JointKind::slider,
                                 JointKind::cylindrical, JointKind::universal, JointKind::fixed,
                                 JointKind::distance};

static void pair_members(Link link, hooke_row& c, ConstraintRow& row) {
  link.choice(c.response, row.response, kResponses, "response");
  link.choice(c.hint, row.hint, kHints, "hint");
  link.choice(c.model, row.model, kModels, "spring model");
  link(c.keep_bias, row.keep_bias);
  link(c.linear0, row.linear0);
  link(c.angular0, row.angular0);
  link(c.linear1, row.linear1);
  link(c.angular1, row.angular1);
  link(c.geometric_error, row.geometric_error);
  link(c.velocity_target, row.velocity_target);
  link(c.min_impulse, row.min_impulse);
  link(c.max_impulse, row.max_impulse);
  link(c.min_force, row.min_force);
  link(c.max_force, row.max_force);
  link(c.stiffness, row.stiffness);
  link(c.damping, row.damping);
  link(c.restitution, row.restitution);
  link(c.bounce_threshold, row.bounce_threshold);
}

// A coordinate or a joint goes to C only as a default, whose `drive` is null.
template <class C>
static void pair_drive(Link link, C& c, Drive& drive) {
  link.optional(c.has_target, c.target, drive.target);
  if (c.drive != nullptr) drive.row = read_struct<ConstraintRow>(c.drive, "drive");
}

template <class C>
static void pair_drive(Link link, C& c, std::optional<Drive>& given) {
  Drive drive;
  pair_drive(link, c, drive);
  if (c.drive != nullptr) given = drive;
}

static void pair_members(Link link, hooke_coordinate& c, Coordinate& coordinate) {
  link.choice(c.kind, coordinate.kind, kCoordinateKinds, "kind of coordinate");
  link(c.axis, coordinate.axis);
  link(c.local_anchor_a, coordinate.local_anchor_a);
  link(c.local_anchor_b, coordinate.local_anchor_b);
  pair_drive(link, c, coordinate.drive);
}

static void pair_members(Link link, hooke_hinge& c, Hinge& hinge) {
  link(c.axis, hinge.axis);
  link(c.local_anchor_a, hinge.local_anchor_a);
  link(c.local_anchor_b, hinge.local_anchor_b);
  link(c.rest, hinge.rest);
  link.optional(c.has_min_angle, c.min_angle, hinge.min_angle);
  link.optional(c.has_max_angle, c.max_angle, hinge.max_angle);
  link(c.restitution, hinge.restitution);
  link(c.bounce_threshold, hinge.bounce_threshold);
  pair_drive(link, c, hinge.drive);
}

static void pair_geometry(Link link, hooke_joint& c, JointSpec& spec) {
  link(c.local_anchor_a, spec.local_anchor_a);
  link(c.local_anchor_b, spec.local_anchor_b);
  link(c.axis, spec.axis);
  link(c.axis_b, spec.axis_b);
  link(c.rest, spec.rest);
  link(c.length, spec.length);
}

static void pair_members(Link link, hooke_joint& c, JointSpec& spec) {
  link.choice(c.kind, spec.kind, kJointKinds, "kind of joint");
  pair_geometry(link, c, spec);
  link.optional(c.has_min, c.min, spec.min);
  link.optional(c.has_max, c.max, spec.max);
  link(c.restitution, spec.restitution);
  link(c.bounce_threshold, spec.bounce_threshold);
  link(c.friction, spec.friction);
  pair_drive(link, c, spec.drive);
  link.optional(c.has_curve, c.curve, spec.curve);
}

namespace {

class CallbackJoint : public RowJoint {
 public:
  CallbackJoint(std::size_t row_count, std::size_t row_size, hooke_rows_callback callback,
                void* user)
      : row_count_(row_count),
        row_size_(checked_size<hooke_row>(row_size, "hooke_row")),
        callback_(callback),
        user_(user) {
    detail::require(callback != nullptr, "callback must not be null");
  }

  [[nodiscard]] std::size_t row_count() const override { return row_count_; }

  void write_rows(const Pose& pose0, const Pose& pose1,
                  std::span<ConstraintRow> rows) const override {
    // Copies of a world share this joint, perhaps across threads, so it can keep no buffer.
    std::array<hooke_row, kRowsOnTheStack> few;
    std::vector<hooke_row> many(rows.size() > few.size() ? rows.size() : 0);
    hooke_row* const first = many.empty() ? few.data() : many.data();
    const auto row_at = [&](std::size_t i) {
      return reinterpret_cast<hooke_row*>(reinterpret_cast<char*>(first) + i * row_size_);
    };

    const auto blank = struct_of<hooke_row>(ConstraintRow());
    for (std::size_t i = 0; i < rows.size(); ++i) store(blank, row_at(i), row_size_);
    const hooke_pose c_pose0{to_c(pose0.position), to_c(pose0.orientation)};
    const hooke_pose c_pose1{to_c(pose1.position), to_c(pose1.orientation)};
    require_callback_success(callback_(user_, &c_pose0, &c_pose1, first, rows.size()),
                             "a joint's callback");
    for (std::size_t i = 0; i < rows.size(); ++i)
      rows[i] = value_of<ConstraintRow>(completed(row_at(i), blank, "a callback's row"));
  }

 private:
  static constexpr std::size_t kRowsOnTheStack = 16;

  std::size_t row_count_;
  std::size_t row_size_;
  hooke_rows_callback callback_;
  void* user_;
};

template <class Make>
hooke_status added_joint(hooke_world* handle, std::size_t body0, std::size_t body1,
                         std::uint32_t* index, const Make& make) {
  return added(handle, index, [&](World& world) {
    return world.add_joint(body0, body1, std::make_shared<decltype(make())>(make()));
  });
}

template <class Make>
hooke_status replaced_joint(hooke_world* handle, std::size_t index, std::size_t body0,
                            std::size_t body1, const Make& make) {
  return changed(handle, [&](World& world) {
    world.set_joint(index, body0, body1, std::make_shared<decltype(make())>(make()));
  });
}

CoordinateJoint coordinate_joint(const hooke_coordinate* coordinates, std::size_t count) {
  std::vector<Coordinate> list(count);
  for (std::size_t i = 0; i < count; ++i)
    list[i] = read_struct<Coordinate>(item_of(coordinates, i, "coordinates"), "coordinates");
  return CoordinateJoint(std::move(list));
}

Vec3 or_zero(const hooke_vec3* v) { return v != nullptr ? from_c(*v) : Vec3(); }

Fix128 existing(const std::optional<Fix128>& coordinate, const char* refusal) {
  if (!coordinate) throw std::invalid_argument(refusal);
  return *coordinate;
}

}  // namespace
}  // namespace hooke::c

using namespace hooke;
using namespace hooke::c;

hooke_status hooke_row_init(hooke_row* row, size_t size) {
  return initialised(row, size, struct_of<hooke_row>(ConstraintRow()));
}

hooke_status hooke_coordinate_init(hooke_coordinate* coordinate, size_t size) {
  return initialised(coordinate, size, struct_of<hooke_coordinate>(Coordinate()));
}

hooke_status hooke_hinge_init(hooke_hinge* hinge, size_t size) {
  return initialised(hinge, size, struct_of<hooke_hinge>(Hinge()));
}

hooke_status hooke_hinge_angle(const hooke_hinge* hinge, const hooke_quat* orientation_a,
                               const hooke_quat* orientation_b, hooke_fix* out) {
  return computed(out, [&] {
    return HingeJoint(read_struct<Hinge>(hinge, "hinge"))
        .angle(from_c(orientation_b, "orientation_b"), from_c(orientation_a, "orientation_a"));
  });
}

hooke_status hooke_joint_init(hooke_joint* joint, size_t size) {
  return initialised(joint, size, struct_of<hooke_joint>(JointSpec()));
}

hooke_status hooke_joint_place(hooke_joint* joint, const hooke_body* a, const hooke_body* b,
                               const hooke_vec3* point, const hooke_vec3* axis,
                               const hooke_vec3* axis_b, const hooke_vec3* point_b) {
  return guarded([&] {
    hooke_joint full = completed(joint, struct_of<hooke_joint>(JointSpec()), "joint");
    JointPlace place{from_c(point, "point"), or_zero(axis), or_zero(axis_b)};
    if (point_b != nullptr) place.point_b = from_c(*point_b);
    const RigidBody body_a = body_of(a, "a");
    JointSpec spec = joint_at({}, body_of(b, "b"), body_a, place);  // alike for every kind
    pair_geometry(Link(Link::kToC), full, spec);
    store(full, joint, size_of(joint, "joint"));
  });
}

hooke_status hooke_world_add_joint(hooke_world* world, uint32_t body_a, uint32_t body_b,
                                   const hooke_joint* joint, uint32_t* index) {
  return added_joint(world, body_b, body_a, index,
                     [&] { return StandardJoint(read_struct<JointSpec>(joint, "joint")); });
}

hooke_status hooke_world_add_distance_joint(hooke_world* world, uint32_t body_a, uint32_t body_b,
                                            hooke_fix distance, const hooke_vec3* local_anchor_a,
                                            const hooke_vec3* local_anchor_b, uint32_t* index) {
  return added_joint(world, body_b, body_a, index, [&] {
    return DistanceJoint(from_c(distance), or_zero(local_anchor_a), or_zero(local_anchor_b));
  });
}

hooke_status hooke_world_add_coordinate_joint(hooke_world* world, uint32_t body_a, uint32_t body_b,
                                              const hooke_coordinate* coordinates, size_t count,
                                              uint32_t* index) {
  return added_joint(world, body_b, body_a, index,
                     [&] { return coordinate_joint(coordinates, count); });
}

hooke_status hooke_world_add_hinge(hooke_world* world, uint32_t body_a, uint32_t body_b,
                                   const hooke_hinge* hinge, uint32_t* index) {
  return added_joint(world, body_b, body_a, index,
                     [&] { return HingeJoint(read_struct<Hinge>(hinge, "hinge")); });
}

hooke_status hooke_world_add_custom_joint(hooke_world* world, uint32_t body0, uint32_t body1,
                                          size_t row_count, size_t row_size,
                                          hooke_rows_callback callback, void* user,
                                          uint32_t* index) {
  return added_joint(world, body0, body1, index,
                     [&] { return CallbackJoint(row_count, row_size, callback, user); });
}

hooke_status hooke_world_set_joint(hooke_world* world, uint32_t index, uint32_t body_a,
                                   uint32_t body_b, const hooke_joint* joint) {
  return replaced_joint(world, index, body_b, body_a,
                        [&] { return StandardJoint(read_struct<JointSpec>(joint, "joint")); });
}

hooke_status hooke_world_set_coordinate_joint(hooke_world* world, uint32_t index, uint32_t body_a,
                                              uint32_t body_b, const hooke_coordinate* coordinates,
                                              size_t count) {
  return replaced_joint(world, index, body_b, body_a,
                        [&] { return coordinate_joint(coordinates, count); });
}

hooke_status hooke_world_set_custom_joint(hooke_world* world, uint32_t index, uint32_t body0,
                                          uint32_t body1, size_t row_count, size_t row_size,
                                          hooke_rows_callback callback, void* user) {
  return replaced_joint(world, index, body0, body1,
                        [&] { return CallbackJoint(row_count, row_size, callback, user); });
}

hooke_status hooke_world_remove_joint(hooke_world* world, uint32_t index) {
  return changed(world, [&](World& inner) { inner.remove_joint(index); });
}

hooke_status hooke_world_has_joint(const hooke_world* world, uint32_t index, int32_t* out) {
  return guarded([&] { target(out, "out") = idle(world).world.has_joint(index); });
}

hooke_status hooke_world_get_joint_angle(const hooke_world* world, uint32_t joint, hooke_fix* out) {
  return computed(out, [&] {
    return existing(idle(world).world.joint_angle(joint), "the joint has no angle");
  });
}

hooke_status hooke_world_get_joint_offset(const hooke_world* world, uint32_t joint,
                                          hooke_fix* out) {
  return computed(out, [&] {
    return existing(idle(world).world.joint_offset(joint), "the joint has no offset");
  });
}

hooke_status hooke_world_get_row_angle(const hooke_world* world, uint32_t joint, uint32_t row,
                                       hooke_fix* out) {
  return computed(out, [&] {
    return existing(idle(world).world.row_angle(joint, row), "the row holds no angle");
  });
}

hooke_status hooke_world_get_joint_reaction(const hooke_world* world, uint32_t joint,
                                            hooke_vec3* force, hooke_vec3* torque) {
  return reacted(force, torque, [&] { return idle(world).world.joint_reaction(joint); });
}

hooke_status hooke_world_get_row_forces(const hooke_world* world, uint32_t joint, hooke_fix* out,
                                        size_t capacity, size_t* count) {
  return guarded([&] {
    require_index(joint, idle(world).world.joint_count(), "joint");
    give_list(world->world.row_forces(joint), out, capacity, count);
  });
}
