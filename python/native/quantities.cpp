#include "quantities.hpp"

#include <stdexcept>
#include <string>

namespace python {
namespace {

using hooke::Fix128;

// Each visits the numbers of a value in order, whether it is const or not.
template <class Value>
void for_each_number(Value& value, const auto& visit) {
  if constexpr (requires { value.size(); }) {
    for (auto& item : value) for_each_number(item, visit);
  } else if constexpr (requires { value.x; }) {
    if constexpr (requires { value.w; }) visit(value.w);
    for (auto* number : {&value.x, &value.y, &value.z}) visit(*number);
  } else {
    visit(value);
  }
}

// These three visit a member that can be set, and say whether there is one of that name.
bool visit_body(auto& body, std::string_view quantity, const auto& visit) {
  const auto is = [&](std::string_view name, auto& member) {
    if (name == quantity) for_each_number(member, visit);
    return name == quantity;
  };
  return is("position", body.position) || is("velocity", body.velocity) ||
         is("orientation", body.orientation) || is("angular_velocity", body.angular_velocity) ||
         is("mass", body.mass) || is("force", body.force) || is("torque", body.torque);
}

bool visit_spring(auto& spring, std::string_view quantity, const auto& visit) {
  auto* member = quantity == "stiffness"     ? &spring.stiffness
                 : quantity == "damping"     ? &spring.damping
                 : quantity == "rest_length" ? &spring.rest_length
                                             : nullptr;
  if (member != nullptr) visit(*member);
  return member != nullptr;
}

bool visit_deformable(auto& body, std::string_view quantity, const auto& visit) {
  if (quantity != "positions" && quantity != "velocities") return false;
  for_each_number(quantity == "positions" ? body.positions : body.velocities, visit);
  return true;
}

std::invalid_argument no_such(const QuantityName& name) {
  return std::invalid_argument("this " + std::string(name.kind) + " has no " +
                               std::string(name.quantity));
}

class Reader {
 public:
  Reader(const hooke::World& world, std::string_view quantity, std::vector<Fix128>& numbers)
      : world_(world), quantity_(quantity), numbers_(numbers) {}

  void operator()(Fix128 number) const { numbers_.push_back(number); }

  [[nodiscard]] bool body(std::size_t index) const {
    const hooke::RigidBody& found = world_.body(index);
    if (quantity_ == "kind") return take(Fix128(static_cast<int>(found.kind)));
    if (quantity_ == "inertia") return !found.inertia || take(*found.inertia);
    if (quantity_ == "contact_force")
      return take(world_.contact_force({hooke::Part::Kind::body, index}));
    return visit_body(found, quantity_, *this);
  }

  [[nodiscard]] bool spring(std::size_t index) const {
    if (quantity_ == "force") return take(world_.spring_force(index));
    if (quantity_ == "broken") return take(Fix128(world_.spring_broken(index) ? 1 : 0));
    const hooke::SpringJoint found = world_.spring(index);
    return visit_spring(found, quantity_, *this);
  }

  [[nodiscard]] bool joint(std::size_t index) const {
    if (quantity_ == "force") return take(world_.joint_reaction(index).force);
    if (quantity_ == "torque") return take(world_.joint_reaction(index).torque);
    const std::optional<Fix128> coordinate =
        quantity_ == "angle" ? world_.joint_angle(index) : world_.joint_offset(index);
    return coordinate && take(*coordinate);
  }

  [[nodiscard]] bool deformable(std::size_t index) const {
    if (index >= world_.deformables().size()) return false;
    const hooke::DeformableBody& found = world_.deformables()[index];
    if (quantity_ == "center_of_mass") return take(found.weighted_center_of_mass());
    if (quantity_ == "contact_force")
      return take(world_.contact_force({hooke::Part::Kind::deformable, index}));
    return visit_deformable(found, quantity_, *this);
  }

  /// A sine has no points, and a broken line no sine.
  [[nodiscard]] bool curve(std::size_t index) const {
    if (index >= world_.curves().size()) return false;
    const hooke::Curve& found = world_.curves()[index];
    if (const auto* sine = std::get_if<hooke::Sine>(&found)) {
      return quantity_ != "sine" ||
             take(std::array{sine->frequency, sine->amplitude, sine->phase, sine->offset});
    }
    if (quantity_ != "points") return true;
    for (const hooke::CurvePoint& point : std::get<hooke::BrokenLine>(found))
      numbers_.insert(numbers_.end(), {point.time, point.value});
    return true;
  }

 private:
  [[nodiscard]] bool take(const auto& value) const {
    for_each_number(value, *this);
    return true;
  }

  const hooke::World& world_;
  std::string_view quantity_;
  std::vector<Fix128>& numbers_;
};

}  // namespace

void read(const hooke::World& world, const QuantityName& name, std::size_t index,
          std::vector<Fix128>& numbers) {
  const Reader reader(world, name.quantity, numbers);
  const bool is_found = name.kind == "body"         ? reader.body(index)
                        : name.kind == "spring"     ? reader.spring(index)
                        : name.kind == "joint"      ? reader.joint(index)
                        : name.kind == "deformable" ? reader.deformable(index)
                                                    : reader.curve(index);
  if (!is_found) throw no_such(name);
}

void write(hooke::World& world, const QuantityName& name, std::size_t index,
           std::span<const Fix128> numbers) {
  std::vector<Fix128> present;
  read(world, name, index, present);
  if (present.size() != numbers.size())
    throw std::invalid_argument("the count of numbers is wrong");
  auto next = numbers.begin();
  const auto set = [&](Fix128& number) { number = *next++; };
  if (name.kind == "body") {
    hooke::RigidBody body = world.body(index);
    if (visit_body(body, name.quantity, set)) return world.set_body(index, body);
  } else if (name.kind == "spring") {
    hooke::SpringJoint spring = world.spring(index);
    if (visit_spring(spring, name.quantity, set)) return world.set_spring(index, spring);
  } else if (name.kind == "deformable") {
    if (visit_deformable(world.deformable(index), name.quantity, set)) return;
  }
  throw no_such(name);
}

}  // namespace python
