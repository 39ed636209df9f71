// MJCF, read from the model that MuJoCo compiles: defaults, units and inertias are then its own.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "formats/robot/inertia.hpp"
#include "formats/robot/mjcf_document.hpp"

namespace validation::robot {
namespace {

using Id = std::ptrdiff_t;

#if HOOKE_MUJOCO_3
constexpr int kNoSprings = mjDSBL_SPRING;
constexpr int kNoDampers = mjDSBL_DAMPER;
#else
constexpr int kNoSprings = mjDSBL_PASSIVE;
constexpr int kNoDampers = mjDSBL_PASSIVE;
#endif

Pose frame_at(const mjtNum* position, const mjtNum* q) {
  return Eigen::Translation3d(Vec(position)) *
         Eigen::Quaterniond(q[0], q[1], q[2], q[3]).normalized();
}

class MjcfReader {
 public:
  explicit MjcfReader(const XmlFile& file)
      : robot_(file.source(file.root())), document_(file, robot_.left_out) {}

  Robot read() && {
    read_options();
    for (Id body = 1; body < m_.nbody; ++body) add_link(body);
    for (Id pair = 0; pair < m_.npair; ++pair)
      given_pairs_.emplace(std::minmax<Id>(m_.pair_geom1[pair], m_.pair_geom2[pair]), pair);
    for (Id geom = 0; geom < m_.ngeom; ++geom) add_geom(geom);
    if (is_on(mjDSBL_CONSTRAINT | mjDSBL_CONTACT)) pair_geoms();
    for (Id equality = 0; equality < m_.neq; ++equality) add_closure(equality);
    leave_out_the_rest();
    return std::move(robot_);
  }

 private:
  [[nodiscard]] bool is_on(int flags) const { return (m_.opt.disableflags & flags) == 0; }

  [[nodiscard]] std::string name(mjtObj kind, Id id) const {
    const char* given = mj_id2name(&m_, kind, static_cast<int>(id));
    return given != nullptr ? given : fmt::format("{}{}", mju_type2Str(kind), id);
  }

  void read_options() {
    robot_.gravity = is_on(mjDSBL_GRAVITY) ? Vec(m_.opt.gravity) : Vec::Zero();
    robot_.step = m_.opt.timestep;
    if (!(robot_.step > 0)) refuse(document_.source("option"), "the timestep must be above 0");
    if (m_.opt.density != 0 || m_.opt.viscosity != 0)
      robot_.left_out.add(document_.source("option"), "the fluid's density, viscosity and wind");
  }

  void note_softness(const Source& where) {
    robot_.left_out.add(where,
                        "the softness of limits, friction, contacts and equalities (solref, solimp "
                        "and margin), which are rigid here");
  }

  Joint read_joint(Id id) {
    constexpr std::array kByType{Motion::free, Motion::ball, Motion::slider, Motion::hinge};
    const Id dof = m_.jnt_dofadr[id];
    Joint joint{.name = name(mjOBJ_JOINT, id),
                .source = document_.source("joint", joint.name),
                .motion = kByType.at(static_cast<std::size_t>(m_.jnt_type[id])),
                .anchor = Vec(m_.jnt_pos + 3 * id),
                .axis = Vec(m_.jnt_axis + 3 * id)};
    if (m_.jnt_limited[id] != 0 && is_on(mjDSBL_CONSTRAINT | mjDSBL_LIMIT))
      joint.range = {m_.jnt_range[2 * id], m_.jnt_range[2 * id + 1]};
    if (is_on(kNoDampers)) joint.damping = m_.dof_damping[dof];
    if (is_on(kNoSprings)) joint.stiffness = m_.jnt_stiffness[id];
    if (is_on(mjDSBL_CONSTRAINT | mjDSBL_FRICTIONLOSS)) joint.friction = m_.dof_frictionloss[dof];
    if (joint.has_coordinate()) {
      joint.rest = m_.qpos_spring[m_.jnt_qposadr[id]];
      joint.reference = m_.qpos0[m_.jnt_qposadr[id]];
    }
    if (joint.range || joint.friction != 0) note_softness(joint.source);
    if (m_.dof_armature[dof] != 0)
      robot_.left_out.add(joint.source, "the armature of these joints", joint.name);
#if HOOKE_MUJOCO_3
    if (mju_L1(m_.jnt_stiffnesspoly + mjNPOLY * id, mjNPOLY) != 0 ||
        mju_L1(m_.dof_dampingpoly + mjNPOLY * dof, mjNPOLY) != 0)
      robot_.left_out.add(joint.source, "nonlinear stiffness and damping", joint.name);
#endif
    return joint;
  }

  void add_link(Id id) {
    Link link{.name = name(mjOBJ_BODY, id),
              .source = document_.source("body", link.name),
              .parent = links_.at(static_cast<std::size_t>(m_.body_parentid[id])),
              .pose = frame_at(m_.body_pos + 3 * id, m_.body_quat + 4 * id),
              .inertia = moved(frame_at(m_.body_ipos + 3 * id, m_.body_iquat + 4 * id),
                               {.mass = m_.body_mass[id],
                                .tensor = Vec(m_.body_inertia + 3 * id).asDiagonal()})};
#if HOOKE_MUJOCO_3
    if (is_on(kNoSprings) || is_on(kNoDampers)) link.lift = m_.body_gravcomp[id];
#endif
    if (m_.body_mocapid[id] >= 0)
      robot_.notes.add(link.source, "these mocap bodies are static", link.name);
    std::vector<Joint> joints(static_cast<std::size_t>(m_.body_jntnum[id]));
    Id next = m_.body_jntadr[id];
    for (Joint& joint : joints) joint = read_joint(next++);
    links_.push_back(robot_.add(std::move(link), joints));
  }

  [[nodiscard]] std::size_t link_of(Id body) const {
    return links_.at(static_cast<std::size_t>(body));
  }

  void add_geom(Id id) {
    Geom geom{.name = name(mjOBJ_GEOM, id),
              .source = document_.source("geom", geom.name),
              .link = link_of(m_.geom_bodyid[id]),
              .pose = frame_at(m_.geom_pos + 3 * id, m_.geom_quat + 4 * id)};
    const auto leave_out = [&](std::string_view what) {
      robot_.left_out.add(geom.source,
                          fmt::format("the {} of these bodies, but for their mass", what),
                          robot_.links[geom.link].name);
    };
    const bool is_paired = std::any_of(given_pairs_.begin(), given_pairs_.end(), [&](auto& pair) {
      return pair.first.first == id || pair.first.second == id;
    });
    if (m_.geom_contype[id] == 0 && m_.geom_conaffinity[id] == 0 && !is_paired)
      return leave_out("visual geoms");
    const Vec size(m_.geom_size + 3 * id);
    switch (m_.geom_type[id]) {
      case mjGEOM_PLANE:
        geom.shape = Shape::plane;
        break;
      case mjGEOM_SPHERE:
        geom.radius = size[0];
        break;
      case mjGEOM_CAPSULE:
        geom.make_capsule(size[0], 2 * size[1]);
        break;
      case mjGEOM_BOX:
        geom.shape = Shape::box;
        geom.size = 2 * size;
        break;
      case mjGEOM_CYLINDER:
        return leave_out("cylinders");
      case mjGEOM_ELLIPSOID:
        return leave_out("ellipsoids");
      default:
        return leave_out("meshes and height fields");
    }
    if (m_.geom_condim[id] > 1) geom.friction = m_.geom_friction[3 * id];
    robot_.add(std::move(geom));
    geom_ids_.push_back(id);
  }

  [[nodiscard]] bool passes_filters(Id a, Id b, const std::set<int>& excluded) const {
    const auto [first, second] = std::minmax(m_.geom_bodyid[a], m_.geom_bodyid[b]);
    const int base = mujoco::kIsVersion3 ? 0 : 1;  // from which a signature counts bodies
    if (excluded.contains(((first + base) << 16) + second + base)) return false;
    const int upper = m_.body_weldid[first];
    const int lower = m_.body_weldid[second];
    const auto hangs_from = [&](int child, int parent) {
      return parent != 0 && m_.body_weldid[m_.body_parentid[child]] == parent;
    };
    if (is_on(mjDSBL_FILTERPARENT) && (hangs_from(lower, upper) || hangs_from(upper, lower)))
      return false;
    return upper != lower && ((m_.geom_contype[a] & m_.geom_conaffinity[b]) != 0 ||
                              (m_.geom_contype[b] & m_.geom_conaffinity[a]) != 0);
  }

  // MuJoCo takes the friction of the geom with the higher priority, or else the larger.
  void compare_frictions(const Geom& first, const Geom& second, Id a, Id b) {
    const Id high = m_.geom_priority[a] >= m_.geom_priority[b] ? a : b;
    const Id other = m_.geom_priority[a] == m_.geom_priority[b] ? b : high;
    int dimensions = std::max(m_.geom_condim[high], m_.geom_condim[other]);
    double friction = std::max(m_.geom_friction[3 * high], m_.geom_friction[3 * other]);
    if (const auto given = given_pairs_.find({a, b}); given != given_pairs_.end()) {
      dimensions = m_.pair_dim[given->second];
      friction = m_.pair_friction[5 * given->second];
    }
    if (dimensions > 3) robot_.left_out.add(second.source, "torsional and rolling friction");
    const double mean = std::sqrt(first.friction.value_or(second.friction.value_or(0)) *
                                  second.friction.value_or(first.friction.value_or(0)));
    if (std::abs(mean - (dimensions > 1 ? friction : 0)) <= 1e-12) return;
    robot_.left_out.add(
        second.source,
        "MuJoCo's rule for the friction of a pair, which here is the geometric mean "
        "of its shapes', and so differs for",
        second.name);
  }

  void pair_geoms() {
    const std::set<int> excluded(m_.exclude_signature, m_.exclude_signature + m_.nexclude);
    for (std::size_t j = 0; j < geom_ids_.size(); ++j) {
      for (std::size_t i = 0; i < j; ++i) {
        const Id a = geom_ids_[i];
        const Id b = geom_ids_[j];
        if (!given_pairs_.contains({a, b}) && !passes_filters(a, b, excluded)) continue;
        if (robot_.pairs.empty()) note_softness(robot_.geoms[j].source);
        robot_.pairs.insert({i, j});
        compare_frictions(robot_.geoms[i], robot_.geoms[j], a, b);
      }
    }
  }

  void add_closure(Id id) {
    constexpr std::array kTags{"connect", "weld", "joint", "tendon", "flex"};
    const auto type = static_cast<std::size_t>(m_.eq_type[id]);
    const std::string tag = kTags.at(std::min(type, kTags.size() - 1));
    Closure closure{.name = name(mjOBJ_EQUALITY, id),
                    .source = document_.source(tag, closure.name),
                    .kind = type == mjEQ_WELD ? JointKind::fixed : JointKind::ball};
#if HOOKE_MUJOCO_3
    const bool is_active = m_.eq_active0[id];
    const bool joins_sites = m_.eq_objtype[id] == mjOBJ_SITE;
#else
    const bool is_active = m_.eq_active[id] != 0;
    const bool joins_sites = false;
#endif
    const auto leave_out = [&](const std::string& what) {
      robot_.left_out.add(closure.source, what, closure.name);
    };
    if (!is_active || !is_on(mjDSBL_CONSTRAINT | mjDSBL_EQUALITY))
      return leave_out("equalities that are not active");
    if (type != mjEQ_CONNECT && type != mjEQ_WELD) return leave_out(tag + " equalities");

    const mjtNum* data = m_.eq_data + mjNEQDATA * id;
    if (type == mjEQ_WELD && data[10] == 0) closure.kind = JointKind::ball;  // its torquescale
    closure.frames = {Pose(Eigen::Translation3d(Vec(data))),
                      Pose(Eigen::Translation3d(Vec(data + 3)))};
    if (type == mjEQ_WELD) closure.frames = {frame_at(data + 3, data + 6), closure.frames[0]};
    const std::array<Id, 2> ends{m_.eq_obj1id[id], m_.eq_obj2id[id]};
    for (std::size_t i = 0; i < 2; ++i) {
      closure.links[i] = link_of(joins_sites ? m_.site_bodyid[ends[i]] : ends[i]);
      if (joins_sites)
        closure.frames[i] = frame_at(m_.site_pos + 3 * ends[i], m_.site_quat + 4 * ends[i]);
    }
    note_softness(closure.source);
    robot_.closures.push_back(std::move(closure));
  }

  void leave_out_the_rest() {
    const auto leave_out = [&](mjtObj kind, Id count, const char* tag, const std::string& what) {
      for (Id id = 0; id < count; ++id)
        robot_.left_out.add(document_.source(tag, name(kind, id)), what, name(kind, id));
    };
    const bool is_spatial = m_.nwrap > 0 && m_.wrap_type[0] != mjWRAP_JOINT;
    leave_out(mjOBJ_TENDON, m_.ntendon, is_spatial ? "spatial" : "fixed", "tendons");
    leave_out(mjOBJ_SITE, m_.nsite, "site", "sites");
    // These come from other models that are attached.
    leave_out(mjOBJ_ACTUATOR, m_.nu, "attach", "all of <actuator>");
    leave_out(mjOBJ_SENSOR, m_.nsensor, "attach", "all of <sensor>");
    leave_out(mjOBJ_KEY, m_.nkey, "attach", "all of <keyframe>");
#if HOOKE_MUJOCO_3
    leave_out(mjOBJ_FLEX, m_.nflex, "flexcomp", "the elasticity and surfaces of flexes");
    leave_out(mjOBJ_PLUGIN, m_.nplugin, "plugin", "plugins");
    for (Id id = 0; id < m_.ngeom; ++id) {
      if (mju_L1(m_.geom_surfacevel + 6 * id, 6) == 0 && m_.geom_adhesion[id] == 0) continue;
      robot_.left_out.add(document_.source("geom", name(mjOBJ_GEOM, id)),
                          "adhesion and moving surfaces", name(mjOBJ_GEOM, id));
    }
#endif
  }

  Robot robot_;
  MjcfDocument document_;
  mujoco::Model model_ = document_.compile();
  const mjModel& m_ = *model_;
  std::vector<std::size_t> links_{0};  // by MuJoCo's body
  std::vector<Id> geom_ids_;           // by the robot's geom
  std::map<std::pair<Id, Id>, Id> given_pairs_;
};

}  // namespace

Robot read_mjcf(const XmlFile& file) { return MjcfReader(file).read(); }

}  // namespace validation::robot
