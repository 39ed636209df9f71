#include "solvers/fixed_world.hpp"

#include <algorithm>
#include <memory>

#include "scene/curves.hpp"
#include "scene/fields.hpp"
#include "scene/joints.hpp"
#include "scene/regions.hpp"
#include "solvers/adapter.hpp"
#include "solvers/fixed_contact.hpp"
#include "solvers/fixed_execution.hpp"
#include "solvers/fixed_numbers.hpp"
#include "solvers/memory_limit.hpp"
#include "solvers/parts.hpp"

namespace validation {
namespace {

hooke::Method library_method(Method method) {
  switch (method) {
    case Method::xpbd:
      return hooke::Method::xpbd;
    case Method::symmetric:
      return hooke::Method::symmetric;
    case Method::explicit_forces:
      return hooke::Method::explicit_forces;
    case Method::sdirk2:
      return hooke::Method::sdirk2;
    case Method::rk4:
      return hooke::Method::rk4;
    case Method::radau:
      return hooke::Method::radau;
  }
  return {};
}

hooke::WorldSettings convert(const Settings& settings, const FixedNumbers& fix) {
  static const auto memory = static_cast<std::uint64_t>(bytes_for_a_solve());
  return {.gravity = fix("gravity", settings.gravity),
          .substeps = settings.substeps,
          .iterations = settings.iterations,
          .velocity_iterations = settings.velocity_iterations,
          .method = library_method(settings.method),
          .damping_factor = fix("damping_factor", settings.damping_factor),
          .execution = fixed_execution(),
          .stages = settings.method == Method::radau ? settings.stages : 0,
          .memory_limit = memory};
}

// As a fraction where its terms fit, which keeps 1/60 from being rounded to Q64.64.
hooke::TimeStep time_step(const Settings& settings, const FixedNumbers& fix) {
  const Number bottom = settings.dt.denominator();
  const Number top = settings.dt * bottom;
  if (bottom * settings.substeps <= INT64_MAX && top <= INT64_MAX)
    return {top.floor(), bottom.floor()};
  (void)fix.divisor("dt / substeps", settings.substep());
  return fix("dt", settings.dt);
}

hooke::Curve convert(const Curve& curve, const FixedNumbers& fix) {
  if (const std::optional<Sine>& sine = curve.sine) {
    return hooke::Sine{fix("frequency", sine->frequency), fix("amplitude", sine->amplitude),
                       fix("phase", sine->phase), fix("offset", sine->offset)};
  }
  hooke::BrokenLine line;
  for (const auto& [time, value] : curve.points)
    line.push_back({fix.sample("points", time), fix.sample("points", value)});
  return line;
}

hooke::Load convert(const Load& load, const FixedNumbers& fix) {
  return {load.body, fix("force", load.force), fix("torque", load.torque),
          fix("anchor", load.anchor), load.curve};
}

hooke::RigidBody convert(const Body& body, const Scene& scene, const FixedNumbers& fix) {
  constexpr std::array kKinds{hooke::BodyKind::dynamic, hooke::BodyKind::fixed,
                              hooke::BodyKind::kinematic};
  hooke::RigidBody made{
      .kind = kKinds.at(static_cast<std::size_t>(body.kind)),
      .position =
          body.curve ? fix.sample("position", body.position) : fix("position", body.position),
      .velocity = body.curve ? fix.sample("shift", starting_velocity(scene, body))
                             : fix("velocity", body.velocity),
      .orientation = fix("orientation", body.orientation),
      .angular_velocity = fix("angular_velocity", body.angular_velocity),
      .force = fix("force", body.force),
      .torque = fix("torque", body.torque),
      .damping_factor = fix("damping_factor", body.damping_factor),
      .angular_damping_factor = fix("angular_damping_factor", body.angular_damping_factor),
      .radius = fix("radius", body.radius).value_or(0)};
  if (!body.is_dynamic()) return made;
  made.mass = fix.divisor("mass", body.mass);
  if (const auto& moments = body.inertia) {
    made.inertia = {fix.divisor("inertia", moments->x), fix.divisor("inertia", moments->y),
                    fix.divisor("inertia", moments->z)};
  }
  return made;
}

hooke::SpringJoint convert(const Spring& spring, const FixedNumbers& fix) {
  return {
      .body_a = spring.body_a,
      .body_b = spring.body_b,
      .local_anchor_a = fix("anchor_a", spring.anchor_a),
      .local_anchor_b = fix("anchor_b", spring.anchor_b),
      .rest_length = fix("rest_length", spring.rest_length),
      .stiffness = fix("stiffness", spring.stiffness),
      .damping = fix("damping", spring.damping),
      .break_force = fix("break_force", spring.break_force),
      .isotropic_damper = spring.isotropic_damper,
      .clamps = {.direction_a = fix("clamp_a", spring.clamp_a),
                 .direction_b = fix("clamp_b", spring.clamp_b),
                 .torque = fix("clamp_torque", spring.clamp_torque),
                 .tangent_force = fix("clamp_force", spring.clamp_force),
                 .tangent_damping = fix("clamp_damping", spring.clamp_damping),
                 .angular_damping = fix("clamp_angular_damping", spring.clamp_angular_damping)}};
}

std::pair<hooke::RowResponse, hooke::SpringModel> response_of(RowModel model) {
  using hooke::RowResponse;
  using hooke::SpringModel;
  switch (model) {
    case RowModel::hard:
      return {RowResponse::hard, {}};
    case RowModel::force_spring:
      return {RowResponse::force_spring, {}};
    case RowModel::acceleration_spring:
      return {RowResponse::acceleration_spring, {}};
    case RowModel::velocity_based:
      return {RowResponse::spring_model, SpringModel::VelocityBased};
    case RowModel::acceleration_based:
      return {RowResponse::spring_model, SpringModel::AccelerationBased};
    case RowModel::force_based:
      return {RowResponse::spring_model, SpringModel::ForceBased};
    case RowModel::disabled:
      break;
  }
  return {RowResponse::spring_model, SpringModel::Disabled};
}

hooke::Drive convert(const Drive& drive, const FixedNumbers& fix) {
  const auto [response, model] = response_of(drive.model);
  return {.target = fix("target", drive.target),
          .row = {.velocity_target = fix("target_velocity", drive.target_velocity),
                  .min_force = fix("min_force", drive.min_force).value_or(hooke::Fix128::lowest()),
                  .max_force = fix("max_force", drive.max_force).value_or(hooke::Fix128::max()),
                  .response = response,
                  .model = model,
                  .stiffness = fix("stiffness", drive.stiffness),
                  .damping = fix("damping", drive.damping)}};
}

hooke::Coordinate convert(const Row& row, const FixedNumbers& fix) {
  using Kind = hooke::Coordinate::Kind;
  using Hint = hooke::SolveHint;
  constexpr std::array kKinds{Kind::linear, Kind::angular, Kind::distance};
  constexpr std::array kHints{Hint::none, Hint::drive, Hint::equality, Hint::inequality};
  hooke::Coordinate made{.kind = kKinds.at(static_cast<std::size_t>(row.kind)),
                         .axis = fix("axis", row.axis),
                         .local_anchor_a = fix("anchor_a", row.anchor_a),
                         .local_anchor_b = fix("anchor_b", row.anchor_b),
                         .drive = convert(row.drive, fix)};
  made.drive.row.hint = kHints.at(static_cast<std::size_t>(row.hint));
  made.drive.row.keep_bias = row.keep_bias;
  made.drive.row.restitution = fix("restitution", row.restitution);
  made.drive.row.bounce_threshold = fix("bounce_threshold", row.bounce_threshold);
  return made;
}

hooke::Quat rest_of(const Joint& joint, const hooke::World& world) {
  return conjugate(world.body(joint.body_a).orientation) * world.body(joint.body_b).orientation;
}

// Its anchors and axes have been turned into the bodies' frames, which can leave 1e-40 for 0.
hooke::JointSpec spec_of(const Joint& joint, const Scene& scene, const hooke::World& world,
                         const FixedNumbers& fix) {
  using Kind = hooke::JointKind;
  constexpr std::array kKinds{Kind::hinge,     Kind::ball,  Kind::slider,  Kind::cylindrical,
                              Kind::universal, Kind::fixed, Kind::distance};
  const auto direction = [&](std::string_view key, const Vector& axis) {
    const Number size = std::max({abs(axis.x), abs(axis.y), abs(axis.z)});
    return size == 0 ? hooke::Vec3() : fix.sample(key, axis / size);
  };
  return {.kind = kKinds.at(static_cast<std::size_t>(joint.kind)),
          .local_anchor_a = fix.sample("point", joint.anchor_a),
          .local_anchor_b = fix.sample("point_b", joint.anchor_b),
          .axis = direction("axis", joint.axis),
          .axis_b = direction("axis_b", joint.axis_b),
          .rest = rest_of(joint, world),
          .length = fix("length", length_of(scene, joint)),
          .min = fix("min", joint.min),
          .max = fix("max", joint.max),
          .restitution = fix("restitution", joint.restitution),
          .bounce_threshold = fix("bounce_threshold", joint.bounce_threshold),
          .friction = fix("friction", joint.friction),
          .drive = joint.drive ? std::optional(convert(*joint.drive, fix)) : std::nullopt,
          .curve = joint.curve};
}

hooke::Hinge hinge_of(const Joint& hinge, const hooke::World& world, const FixedNumbers& fix) {
  return {.axis = fix("axis", hinge.axis),
          .local_anchor_a = fix("anchor_a", hinge.anchor_a),
          .local_anchor_b = fix("anchor_b", hinge.anchor_b),
          .rest = rest_of(hinge, world),
          .min_angle = fix("min_angle", hinge.min),
          .max_angle = fix("max_angle", hinge.max),
          .restitution = fix("restitution", hinge.restitution),
          .bounce_threshold = fix("bounce_threshold", hinge.bounce_threshold),
          .drive = hinge.drive ? std::optional(convert(*hinge.drive, fix)) : std::nullopt};
}

hooke::DeformableBody convert(const Deformable& body, const FixedNumbers& fix) {
  // The rest shape is put in place before it is rounded, so that an undeformed start equals it.
  const Mesh& mesh = body.mesh;
  std::vector<hooke::Vec3> rest;
  rest.reserve(mesh.nodes.size());
  for (const Vector& node : mesh.nodes)
    rest.push_back(fix.sample("position", body.position + node));
  hooke::DeformableBody made =
      body.density ? hooke::DeformableBody::with_density(rest, mesh.tetrahedra, surface_of(mesh),
                                                         fix("density", *body.density))
                   : hooke::DeformableBody(
                         rest, mesh.tetrahedra, surface_of(mesh),
                         fix.divisor("mass_per_particle", body.mass_per_particle.value_or(0)));
  made.config = {.youngs_modulus = fix("youngs_modulus", body.youngs_modulus),
                 .poisson_ratio = fix("poisson_ratio", body.poisson_ratio),
                 .damping_factor = fix("damping_factor", body.damping_factor),
                 .contact = body.contact == ContactMode::surface ? hooke::ContactMode::surface
                                                                 : hooke::ContactMode::particles,
                 .stiffness_damping = fix("stiffness_damping", body.stiffness_damping)};
  fix("velocity", body.velocity);  // for its refusal and its warning, which sample() leaves out
  for (std::size_t i = 0; i < mesh.nodes.size(); ++i) {
    const ParticleStart start = start_of(body, i);
    if (body.deformation) made.positions[i] = fix.sample("deformation", start.position);
    made.velocities[i] = fix.sample("velocity", start.velocity);
    // A pin that the world is told of needs their masses, for its reaction.
    if (start.pinned && start.pin->name.empty()) made.inv_masses[i] = 0;
  }
  return made;
}

hooke::SdfGrid grid_of(const Collider& collider, const FixedNumbers& fix) {
  hooke::SdfGrid grid{.spacing = fix("spacing", collider.spacing)};
  std::copy(collider.counts.begin(), collider.counts.end(), grid.counts.begin());
  for (const Number& value : collider.values) grid.values.push_back(fix.sample("values", value));
  return grid;
}

hooke::Collider convert(const Collider& collider, const FixedNumbers& fix) {
  hooke::Collider made{.position = fix("position", collider.position),
                       .orientation = fix("orientation", collider.orientation),
                       .friction = fix("friction", collider.friction.value_or(0))};
  switch (collider.shape) {
    case Shape::plane:
      made.shape = hooke::SdfPlane{fix("normal", collider.normal)};
      break;
    case Shape::sphere:
      made.shape = hooke::SdfSphere{fix("radius", collider.radius)};
      break;
    case Shape::box:
      made.shape = hooke::SdfBox{fix("size", collider.size)};
      break;
    case Shape::capsule:
      made.shape =
          hooke::SdfCapsule{fix("radius", collider.radius), fix("length", collider.length)};
      break;
    case Shape::grid:
      made.shape = grid_of(collider, fix);
      break;
  }
  return made;
}

std::vector<hooke::ParticleShare> shares_for(const Scene& scene, const auto& push,
                                             const FixedNumbers& fix) {
  std::vector<hooke::ParticleShare> made;
  for (const auto& [particle, share] : shares_of(scene.deformables[push.deformable], push.region))
    made.push_back({particle, fix.sample("region", share)});
  return made;
}

hooke::SoftLoad convert(const SoftLoad& load, const Scene& scene, const FixedNumbers& fix) {
  hooke::SoftLoad made{.deformable = load.deformable,
                       .force = fix("force", load.force),
                       .shares = shares_for(scene, load, fix),
                       .pressure = fix("pressure", load.pressure),
                       .curve = load.curve};
  if (load.pressure != 0) made.faces = faces_in(scene.deformables[load.deformable], load.region);
  return made;
}

hooke::Pin convert(const ListedPin& listed, const Scene& scene, const FixedNumbers& fix) {
  const Pin& pin = *listed.pin;
  hooke::Pin made{listed.deformable, particles_of(scene.deformables[listed.deformable], pin),
                  pin.body};
  if (pin.curve) made.shift = {fix("shift", pin.shift), *pin.curve};
  return made;
}

class WorldBuilder {
 public:
  explicit WorldBuilder(const Scene& scene) : scene_(scene) {}

  FixedWorld build() && {
    from(scene_.solver, [&](const FixedNumbers& fix) {
      world_.set_settings(convert(scene_.solver, fix));
      built_.dt = time_step(scene_.solver, fix);
    });
    world_.reserve(scene_.bodies.size(), scene_.springs.size());
    for_each_kind([&](std::string_view, auto list) { add_all(scene_.*list); });
    for (const ListedPin& listed : listed_pins(scene_)) {
      from(*listed.pin,
           [&](const FixedNumbers& fix) { world_.add_pin(convert(listed, scene_, fix)); });
    }
    if (scene_.contact)
      from(*scene_.contact, [&](const FixedNumbers& fix) { add(*scene_.contact, fix); });
    return std::move(built_);
  }

 private:
  // A checked scene can still be refused once it is rounded, and that belongs to the table's line.
  void from(const auto& table, const auto& build) {
    try {
      build(FixedNumbers(table.source, built_.warnings));
    } catch (const std::invalid_argument& error) {
      throw InputError(table.source.message("", std::string("in fixed point, ") + error.what()));
    } catch (const hooke::ArithmeticError& error) {
      throw InputError(table.source.message(
          "", std::string("its numbers cause ") + error.what() + " in fixed point"));
    }
  }

  void add_all(const auto& items) {
    for (const auto& item : items) from(item, [&](const FixedNumbers& fix) { add(item, fix); });
  }
  void add_all(const std::vector<Expectation>&) {}

  void add_all(const std::vector<Row>& rows) {
    for (const RowGroup& group : row_groups(scene_)) {
      std::vector<hooke::Coordinate> coordinates;
      for (const std::size_t i : group.rows)
        from(rows[i],
             [&](const FixedNumbers& fix) { coordinates.push_back(convert(rows[i], fix)); });
      from(rows[group.rows.front()], [&](const FixedNumbers&) {
        world_.add_joint(group.body_b, group.body_a,
                         std::make_shared<hooke::CoordinateJoint>(coordinates));
      });
    }
  }

  void add(const Body& body, const FixedNumbers& fix) {
    const std::size_t index = world_.add_body(convert(body, scene_, fix));
    if (body.curve) world_.set_shift(index, hooke::Shift{fix("shift", body.shift), *body.curve});
    if (scene_.contact && body.has_shape()) world_.set_shape(index, shape_of(body, fix));
  }
  void add(const ContactRules& rules, const FixedNumbers& fix) {
    hooke::WorldSettings settings = world_.settings();
    settings.contact = {fix("bounce_threshold", rules.bounce_threshold)};
    world_.set_settings(settings);
    for (const auto& [a, b] : ignored_pairs(scene_))
      world_.set_ignored(library_part(a), library_part(b));
  }
  void add(const Curve& curve, const FixedNumbers& fix) { world_.add_curve(convert(curve, fix)); }
  void add(const Load& load, const FixedNumbers& fix) { world_.add_load(convert(load, fix)); }
  void add(const Spring& spring, const FixedNumbers& fix) {
    world_.add_spring(convert(spring, fix));
  }
  void add(const Deformable& body, const FixedNumbers& fix) {
    hooke::DeformableBody made = convert(body, fix);
    if (scene_.contact) made.config.friction = fix("friction", body.friction);
    world_.add_deformable(std::move(made));
  }
  void add(const Collider& collider, const FixedNumbers& fix) {
    hooke::Collider made = convert(collider, fix);
    if (scene_.contact) {
      made.is_smooth = collider.friction == Number();
      made.restitution = fix("restitution", collider.restitution);
    }
    world_.add_collider(std::move(made));
  }
  void add(const Kick& kick, const FixedNumbers& fix) {
    const auto [frame, substep] = moment_of(kick);
    built_.kicks[frame].rigid.push_back(
        {kick.body, fix("impulse", kick.impulse), fix("anchor", kick.anchor), substep});
  }
  void add(const SoftKick& kick, const FixedNumbers& fix) {
    const auto [frame, substep] = moment_of(kick);
    built_.kicks[frame].soft.push_back(
        {kick.deformable, fix("impulse", kick.impulse), shares_for(scene_, kick, fix), substep});
  }
  void add(const SoftLoad& load, const FixedNumbers& fix) {
    world_.add_soft_load(convert(load, scene_, fix));
  }

  // Its frame, and its substep in that.
  [[nodiscard]] std::pair<std::int64_t, int> moment_of(const auto& kick) const {
    const std::int64_t substep = kick.substep(scene_.solver);
    return {substep / scene_.solver.substeps, static_cast<int>(substep % scene_.solver.substeps)};
  }

  void add(const Joint& joint, const FixedNumbers& fix) {
    std::shared_ptr<const hooke::RowJoint> made;
    if (joint.is_hinge_table()) {
      made = std::make_shared<hooke::HingeJoint>(hinge_of(joint, world_, fix));
    } else {
      made = std::make_shared<hooke::StandardJoint>(spec_of(joint, scene_, world_, fix));
    }
    world_.add_joint(joint.body_b, joint.body_a, std::move(made));
  }

  const Scene& scene_;
  FixedWorld built_;
  hooke::World& world_ = built_.world;
};

}  // namespace

FixedWorld build_world(const Scene& scene) { return WorldBuilder(scene).build(); }

}  // namespace validation
