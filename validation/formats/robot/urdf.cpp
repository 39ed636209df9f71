// URDF, through urdfdom. It knows no lines, and passes over some faults with only a log message, so
// it is given one element at a time, and the tree is put together here.

#include <console_bridge/console.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <urdf_parser/urdf_parser.h>

#include <mutex>

#include "formats/robot/inertia.hpp"
#include "formats/robot/urdf_tree.hpp"
#include "scene/names.hpp"

namespace validation::robot {
namespace {

// Exporters write as few as three digits, which can tip a flat plate's moments over the edge.
constexpr double kRoundedDigits = 2e-3;

// Takes the place of urdfdom's log, which is one for the whole process.
class FirstError final : public console_bridge::OutputHandler {
 public:
  FirstError() {
    console_bridge::useOutputHandler(this);
    console_bridge::setLogLevel(console_bridge::CONSOLE_BRIDGE_LOG_ERROR);
  }
  ~FirstError() override {
    console_bridge::restorePreviousOutputHandler();
    console_bridge::setLogLevel(level_);
  }
  void log(const std::string& message, console_bridge::LogLevel, const char*, int) override {
    if (text.empty()) text = message;
  }

  std::string text;

 private:
  static inline std::mutex mutex_;
  std::lock_guard<std::mutex> turn_{mutex_};
  console_bridge::LogLevel level_ = console_bridge::getLogLevel();
};

Vec vec_of(const urdf::Vector3& v) { return {v.x, v.y, v.z}; }

Pose pose_of(const urdf::Pose& pose) {
  const urdf::Rotation& q = pose.rotation;
  return Eigen::Translation3d(vec_of(pose.position)) * Eigen::Quaterniond(q.w, q.x, q.y, q.z);
}

// The children and attributes that are read, by the name of their element.
const std::map<std::string_view, std::set<std::string_view>> kReadInUrdf{
    {"link", {"name", "inertial", "collision"}},
    {"inertial", {"origin", "mass", "inertia"}},
    {"origin", {"xyz", "rpy"}},
    {"mass", {"value"}},
    {"inertia", {"ixx", "ixy", "ixz", "iyy", "iyz", "izz"}},
    {"collision", {"name", "origin", "geometry"}},
    {"geometry", {"box", "sphere", "capsule"}},
    {"box", {"size"}},
    {"sphere", {"radius"}},
    {"capsule", {"radius", "length"}},
    {"joint", {"name", "type", "origin", "parent", "child", "axis", "limit", "dynamics"}},
    {"parent", {"link"}},
    {"child", {"link"}},
    {"axis", {"xyz"}},
    {"limit", {"lower", "upper"}},
    {"dynamics", {"damping", "friction"}},
};

class UrdfReader {
 public:
  explicit UrdfReader(const XmlFile& file) : file_(file), robot_(file.source(file.root())) {}

  Robot read() && {
    for (const pugi::xml_node element : elements_in(file_.root())) {
      if (is_among(element.name(), {"link", "joint"})) {
        sift(element, element.attribute("name").value());
      } else {
        leave_out(element, element.attribute("name").value());
      }
    }
    for (const UrdfBranch& branch : urdf_tree(file_)) add_link(branch);
    settle_root();
    pair_geoms();
    return std::move(robot_);
  }

 private:
  void leave_out(pugi::xml_node element, std::string_view owner) {
    const std::string_view tag = element.name();
    if (is_among(tag, {"visual", "material"}))
      return robot_.left_out.add(file_.source(element), "visuals and materials");
    const bool is_shape = std::string_view(element.parent().name()) == "geometry";
    robot_.left_out.add(file_.source(element),
                        is_shape ? fmt::format("the {} collision shapes of these links", tag)
                                 : fmt::format("the element <{}>", tag),
                        owner);
  }

  // Lists and removes all that will not be read, so that nothing can be passed over.
  void sift(pugi::xml_node element, std::string_view owner) {
    const std::set<std::string_view>& known = kReadInUrdf.at(element.name());
    for (const pugi::xml_attribute attribute : element.attributes()) {
      if (known.contains(attribute.name())) {
        file_.check(element, attribute);
      } else if (is_among(attribute.name(), {"effort", "velocity"})) {
        robot_.left_out.add(file_.source(element), "limits on effort and velocity", owner);
      } else {
        robot_.left_out.add(
            file_.source(element),
            fmt::format("the attribute {} of <{}>", attribute.name(), element.name()), owner);
      }
    }
    for (const pugi::xml_node child : elements_in(element)) {
      const std::string_view tag = child.name();
      if (!known.contains(tag) || !kReadInUrdf.contains(tag)) {
        leave_out(child, owner);
        element.remove_child(child);
      } else if (tag != "collision" && element.child(child.name()) != child) {
        file_.refuse(child, fmt::format("{} has a second <{}> here", in_quotes(owner), tag));
      } else {
        sift(child, owner);
      }
    }
  }

  // `fill` is given an empty robot. A fault is laid at `place`, in the link or joint `owner`.
  urdf::ModelInterfaceSharedPtr parse(pugi::xml_node owner, pugi::xml_node place,
                                      const auto& fill) const {
    pugi::xml_document document;
    const pugi::xml_node root = document.append_child("robot");
    set(root, "name", "robot");
    fill(root);
    const FirstError error;
    urdf::ModelInterfaceSharedPtr model = urdf::parseURDF(text_of(root));
    if (model && error.text.empty()) return model;
    refuse_in(owner, place, error.text);
  }

  [[noreturn]] void refuse_in(pugi::xml_node owner, pugi::xml_node place,
                              std::string_view cause) const {
    file_.refuse(place, fmt::format("{} {}: {}", owner.name(),
                                    in_quotes(owner.attribute("name").value()), cause));
  }

  static pugi::xml_node add_bare_link(pugi::xml_node root, const char* name) {
    const pugi::xml_node link = root.append_child("link");
    set(link, "name", name);
    return link;
  }

  // A link with only this child.
  [[nodiscard]] urdf::LinkConstSharedPtr parse_part(pugi::xml_node part) const {
    const auto fill = [&](pugi::xml_node root) {
      const pugi::xml_node copy = add_bare_link(root, "link").append_copy(part);
      // Bullet and Drake have capsules, with a cylinder's attributes.
      copy.child("geometry").child("capsule").set_name("cylinder");
    };
    return parse(part.parent(), part, fill)->getRoot();
  }

  [[nodiscard]] urdf::JointConstSharedPtr parse_joint(pugi::xml_node element) const {
    const auto fill = [&](pugi::xml_node root) {
      pugi::xml_node copy = root.append_copy(element);
      for (const char* end : {"parent", "child"}) {
        add_bare_link(root, end);
        set(copy.child(end), "link", end);
      }
      if (is_ball(element)) set(copy, "type", "floating");
      // urdfdom insists on these, though they are not used.
      for (const char* unused : {"effort", "velocity"}) set(copy.child("limit"), unused, "0");
      if (!copy.child("dynamics").attribute("damping")) set(copy.child("dynamics"), "damping", "0");
    };
    return parse(element, element, fill)->joints_.begin()->second;
  }

  // Bullet's addition to the format.
  static bool is_ball(pugi::xml_node joint) {
    return std::string_view(joint.attribute("type").value()) == "spherical";
  }

  Inertia read_inertia(pugi::xml_node element, const std::string& name) {
    const urdf::Inertial given = *parse_part(element)->inertial;
    Inertia inertia{.mass = given.mass};
    inertia.tensor << given.ixx, given.ixy, given.ixz, given.ixy, given.iyy, given.iyz, given.ixz,
        given.iyz, given.izz;
    const pugi::xml_node place = element.child(given.mass < 0 ? "mass" : "inertia");
    if (const std::string cause = impossibility(inertia, kRoundedDigits); !cause.empty())
      refuse_in(element.parent(), place, "impossible inertia: " + cause);
    if (!impossibility(inertia, 1e-12).empty()) {
      const Vec moments = principal_moments(inertia.tensor);
      inertia.tensor += (moments[2] - moments[1] - moments[0]) * Mat::Identity();
      robot_.notes.add(
          file_.source(place),
          "these links' moments of inertia were just beyond any solid's, and are raised "
          "by at most 0.2% of the largest",
          name);
    }
    Inertia turned = moved(pose_of(given.origin), inertia);
    if (!turned.tensor.isApprox(inertia.tensor, 1e-6)) {
      robot_.notes.add(file_.source(element),
                       "the rpy of these links' <inertial> is applied, as URDF requires, though "
                       "MuJoCo 3.12 passes over it when it reads URDF itself",
                       name);
    }
    return turned;
  }

  void add_geom(pugi::xml_node element, std::size_t link) {
    const pugi::xml_node geometry = element.child("geometry");
    if (geometry && elements_in(geometry).empty()) return;  // it was left out
    if (elements_in(geometry).size() > 1)
      refuse_in(element.parent(), geometry, "a <geometry> holds one shape");
    const urdf::CollisionSharedPtr given = parse_part(element)->collision;
    Geom geom{.source = file_.source(element), .link = link, .pose = pose_of(given->origin)};
    if (const auto box = std::dynamic_pointer_cast<urdf::Box>(given->geometry)) {
      geom.shape = Shape::box;
      geom.size = vec_of(box->dim);
    } else if (const auto sphere = std::dynamic_pointer_cast<urdf::Sphere>(given->geometry)) {
      geom.radius = sphere->radius;
    } else if (const auto rod = std::dynamic_pointer_cast<urdf::Cylinder>(given->geometry)) {
      geom.make_capsule(rod->radius, rod->length);
    }
    const double least = geom.shape == Shape::box ? geom.size.minCoeff() : geom.radius;
    if (least < 0 || geom.length < 0)
      refuse_in(element.parent(), geometry, "a shape's size cannot be negative");
    if (least == 0)
      return robot_.left_out.add(geom.source, "shapes of no size", robot_.links[link].name);
    robot_.add(std::move(geom));
  }

  void read_limits(pugi::xml_node element, const urdf::Joint& given, Joint& joint) {
    const pugi::xml_node limit = element.child("limit");
    const bool takes_limits =
        is_among(element.attribute("type").value(), {"revolute", "prismatic"});
    if (!limit.attribute("lower") && !limit.attribute("upper")) {
      if (!takes_limits) return;
      return robot_.notes.add(file_.source(limit),
                              "these joints give neither a lower nor an upper limit, and are left "
                              "free, though a strict reader of URDF would lock them",
                              joint.name);
    }
    const double lower = given.limits->lower;
    const double upper = given.limits->upper;
    if (!takes_limits) {
      robot_.left_out.add(file_.source(limit), "limits on joints of a type that has none",
                          joint.name);
    } else if (lower > upper) {
      robot_.left_out.add(file_.source(limit), "limits whose lower is above their upper",
                          joint.name);
    } else {
      joint.range = {lower, upper};
      if (lower == upper)
        robot_.notes.add(file_.source(limit), "equal limits lock these joints", joint.name);
    }
  }

  // A planar joint is two sliders and a hinge.
  std::vector<Joint> read_joint(pugi::xml_node element, Pose& pose) {
    const urdf::JointConstSharedPtr given = parse_joint(element);
    pose = pose_of(given->parent_to_joint_origin_transform);
    Joint joint{.name = element.attribute("name").value(), .source = file_.source(element)};
    read_limits(element, *given, joint);
    if (given->type == urdf::Joint::FIXED) return {joint};
    if (given->dynamics) {
      joint.damping = given->dynamics->damping;
      joint.friction = given->dynamics->friction;
    }
    if (given->type == urdf::Joint::FLOATING) {
      joint.motion = is_ball(element) ? Motion::ball : Motion::free;
      return {joint};
    }
    if (vec_of(given->axis).isZero(0))
      refuse_in(element, element.child("axis"), "its axis has no direction");
    joint.axis = vec_of(given->axis).stableNormalized();
    joint.motion = given->type == urdf::Joint::PRISMATIC ? Motion::slider : Motion::hinge;
    if (given->type != urdf::Joint::PLANAR) return {joint};
    if (std::exchange(joint.friction, 0) != 0)
      robot_.left_out.add(joint.source, "friction in planar joints", joint.name);
    std::vector<Joint> three(3, joint);
    three[1].axis = joint.axis.unitOrthogonal();
    three[0].axis = three[1].axis.cross(joint.axis);
    three[0].motion = three[1].motion = Motion::slider;
    three[0].name += "_u";
    three[1].name += "_v";
    return three;
  }

  void add_link(const UrdfBranch& branch) {
    Link link{.name = branch.link.attribute("name").value(), .source = file_.source(branch.link)};
    const pugi::xml_node inertial = branch.link.child("inertial");
    if (inertial) link.inertia = read_inertia(inertial, link.name);
    std::size_t index = 0;
    if (branch.joint) {
      link.parent = indices_.at(branch.parent);
      const std::vector<Joint> joints = read_joint(branch.joint, link.pose);
      index = robot_.add(std::move(link), joints);
    } else if (link.name != "world") {
      // Bullet's convention: a root whose mass is given as 0 is fixed.
      if (!inertial || link.inertia.mass > 0) link.joint.motion = Motion::free;
      index = robot_.add(std::move(link));
    }
    indices_.push_back(index);
    for (const pugi::xml_node collision : branch.link.children("collision"))
      add_geom(collision, index);
  }

  // A root that has no mass, even in the links fixed to it, cannot be meant to float.
  void settle_root() {
    const std::size_t root = indices_.front();
    if (root == 0) return;
    const std::vector<std::size_t> welds = robot_.welds();
    double mass = 0;
    for (std::size_t i = 0; i < welds.size(); ++i)
      mass += welds[i] == root ? robot_.links[i].inertia.mass : 0;
    if (mass > 0) return;
    Link& link = robot_.links[root];
    link.joint.motion = Motion::fixed;
    robot_.notes.add(link.source, "the root has no mass, so it is fixed in the world", link.name);
  }

  // URDF does not say which links collide. As in Bullet and Gazebo, those of one robot do not.
  void pair_geoms() {
    std::vector<std::size_t> trees(robot_.links.size());
    for (std::size_t i = 1; i < trees.size(); ++i) {
      const Link& link = robot_.links[i];
      trees[i] = link.joint.motion == Motion::free ? i : trees[link.parent];
    }
    for (std::size_t b = 0; b < robot_.geoms.size(); ++b) {
      for (std::size_t a = 0; a < b; ++a) {
        const std::size_t link = robot_.geoms[a].link;
        if (trees[link] != trees[robot_.geoms[b].link]) {
          robot_.pairs.insert({a, b});
        } else if (link != robot_.geoms[b].link) {
          robot_.notes.add(robot_.geoms[b].source, "the links of one robot do not collide");
        }
      }
    }
  }

  const XmlFile& file_;
  Robot robot_;
  std::vector<std::size_t> indices_;  // of each branch's link
};

}  // namespace

Robot read_urdf(const XmlFile& file) { return UrdfReader(file).read(); }

}  // namespace validation::robot
