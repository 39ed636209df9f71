#include "formats/toml/write_scene.hpp"

#include <fmt/format.h>

#include <cctype>
#include <concepts>

#include "formats/text_file.hpp"
#include "numbers/limits.hpp"
#include "scene/curves.hpp"
#include "scene/fields.hpp"
#include "scene/joints.hpp"

namespace validation {
namespace {

// Longer numbers go in quotes, so that a reader limited to 64 bits still takes the file.
constexpr std::size_t kLongestBareInteger = 18;
constexpr std::size_t kLongestBareDecimal = 60;
constexpr std::size_t kLineWidth = 100;

std::string literal(std::string_view text) {
  std::string result = "\"";
  for (const char letter : text) {
    const auto byte = static_cast<unsigned char>(letter);
    if (letter == '"' || letter == '\\') result += '\\';
    result += std::iscntrl(byte) != 0 ? fmt::format("\\u{:04x}", byte) : std::string(1, letter);
  }
  return result + '"';
}

std::string literal(const Number& value) {
  const std::string text = value.text();
  const bool bare = text.find('/') == std::string::npos &&
                    text.size() <= (value.is_integer() ? kLongestBareInteger : kLongestBareDecimal);
  return bare ? text : literal(text);
}

std::string literal(std::integral auto value) { return fmt::format("{}", value); }

template <class Enum>
requires std::is_enum_v<Enum> std::string literal(Enum value) { return literal(name_of(value)); }

std::string literal(const Vector& v) {
  return fmt::format("[{}, {}, {}]", literal(v.x), literal(v.y), literal(v.z));
}

std::string literal(const Rotation<Number>& q) {
  return fmt::format("[{}, {}, {}, {}]", literal(q.w), literal(q.x), literal(q.y), literal(q.z));
}

/// Text that is TOML already.
struct Written {
  std::string text;
};
std::string literal(const Written& written) { return written.text; }

template <class Item>
std::string inline_table(const Item& item) {
  std::string text;
  for_each_key<Item>([&](std::string_view key, auto member, const Key& about = {}) {
    if (about.required || item.*member != Item().*member)
      text += fmt::format("{}{} = {}", text.empty() ? "" : ", ", key, literal(item.*member));
  });
  return "{ " + text + " }";
}

std::string literal(const Region& region) { return inline_table(region); }
std::string literal(const Sine& sine) { return inline_table(sine); }
std::string literal(const Capsule& capsule) { return inline_table(capsule); }

template <class List>
requires(!std::convertible_to<List, std::string_view>) && requires(List list) { list.begin(); }
std::string literal(const List& list) {
  std::string text = "[";
  std::size_t line_start = 0;
  for (const auto& item : list) {
    const std::string next = literal(item);
    if (text.size() > 1 && text.size() - line_start + next.size() + 3 > kLineWidth) {
      line_start = text.size() + 2;
      text += ",\n  ";
    } else if (text.size() > 1) {
      text += ", ";
    }
    text += next;
  }
  return text + "]";
}

template <class T>
std::string literal(const std::optional<T>& value) {
  return value ? literal(*value) : literal(kNone);
}

// The counts of cells, if the mesh is one that box_mesh() makes.
std::optional<std::array<int, 3>> cells_of(const Mesh& mesh) {
  std::array<int, 3> cells{};
  std::size_t stride = 1;
  std::int64_t total = 1;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (stride >= mesh.nodes.size()) return std::nullopt;
    const Number size = 2 * mesh.nodes.back()[axis];
    const Number step = mesh.nodes[stride][axis] - mesh.nodes.front()[axis];
    if (step <= 0 || size < step || size > step * limits::kBoxCells / total) return std::nullopt;
    cells[axis] = static_cast<int>((size / step).floor());
    stride *= static_cast<std::size_t>(cells[axis]) + 1;
    total *= cells[axis];
  }
  if (stride != mesh.nodes.size() || mesh != box_mesh(2 * mesh.nodes.back(), cells)) {
    return std::nullopt;
  }
  return cells;
}

class SceneWriter {
 public:
  explicit SceneWriter(const Scene& scene) : scene_(scene) {}

  std::string write() && {
    put("format", kSceneFormat);
    text_ += "\n[solver]\n";
    fields(scene_.solver);
    if (scene_.contact) {
      text_ += "\n[contact]\n";
      fields(*scene_.contact);
    }
    for_each_kind([&](std::string_view title, auto list) { tables(title, scene_.*list); });
    return std::move(text_);
  }

 private:
  void put(std::string_view key, const auto& value) {
    text_ += fmt::format("{} = {}\n", key, literal(value));
  }

  void tables(std::string_view title, const auto& items) {
    for (const auto& item : items) {
      if (static_cast<const void*>(&item) == &scene_.bodies[kWorld]) continue;
      text_ += fmt::format("\n[[{}]]\n", table_of(title, item));
      table(content_of(scene_, item));
    }
  }

  // A visitor of a field list, which writes the fields that differ from `implied`: what a reader
  // makes of their absence.
  template <class Item>
  auto writing(const Item& item, const Item& implied) {
    return [this, &item, &implied](std::string_view key, auto member, const Key& about = {}) {
      if constexpr (std::is_same_v<decltype(member), std::size_t Item::*>) {
        put(key, OnADeformable<Item> ? scene_.deformables.at(item.*member).name
                                     : scene_.bodies.at(item.*member).name);
      } else if constexpr (std::is_same_v<decltype(member), CurveIndex Item::*>) {
        if (const std::optional<std::size_t>& index = item.*member)
          put(key, key == "curve" ? scene_.curves.at(*index).name : scene_.bodies.at(*index).name);
      } else if constexpr (std::is_same_v<decltype(member), std::vector<Pin> Item::*>) {
        std::vector<Written> pins;
        for (const Pin& pin : item.*member) pins.push_back(in_one_line(pin));
        if (!pins.empty()) put(key, pins);
      } else if (about.required || item.*member != implied.*member) {
        put(key, item.*member);
      }
    };
  }

  template <class Item>
  void fields(const Item& item, const Item& implied = {}) {
    for_each_key<Item>(writing(item, implied));
  }

  [[nodiscard]] Written in_one_line(const Pin& pin) const {
    SceneWriter lines(scene_);
    lines.fields(pin);
    if (pin.curve && pin.shift == Vector{}) lines.put("shift", pin.shift);
    lines.text_.pop_back();
    return {"{ " + replaced(lines.text_, "\n", ", ") + " }"};
  }

  void drive_fields(const Drive& drive, const LimitKeys& limits, Drive implied,
                    bool follows_curve = false) {
    if (drive.model == RowModel::hard && drive.target_velocity != 0) implied.target.reset();
    for_each_drive_key(limits, [&](std::string_view key, auto member) {
      if (drive.*member != implied.*member || (follows_curve && key == "target"))
        put(key, drive.*member);
    });
  }

  // A threshold is refused unless a restitution stands beside it.
  void zero_restitution(const auto& link) {
    if (link.bounce_threshold != 0 && link.restitution == 0) put("restitution", 0);
  }

  void table(const auto& item) { fields(item); }

  void table(Body body) {
    if (body.curve) body.position += -starting_shift(scene_, body);
    fields(body, {.inertia = solid(body).inertia});
    if (body.curve && body.shift == Vector{}) put("shift", body.shift);
  }

  template <class AnyLoad>
  requires std::same_as<AnyLoad, Load> || std::same_as<AnyLoad, SoftLoad>
  void table(const AnyLoad& load) {
    fields(load);
    if (load.force == Vector{}) put("force", load.force);
  }

  void table(const Spring& spring) {
    fields(spring);
    if (spring.stiffness == 0 && spring.damping == 0) put("stiffness", 0);
    if (spring.isotropic_damper) put("damper", std::string_view("isotropic"));
  }

  void table(const Row& row) {
    fields(row);
    zero_restitution(row);
    if (row.kind == RowKind::distance) {
      put(name_of(row.kind), true);
    } else {
      put(name_of(row.kind), row.axis);
    }
    drive_fields(row.drive, kForceLimits, {});
  }

  void table(const Joint& joint) {
    if (joint.is_hinge_table()) {
      for_each_hinge_key(writing(joint, Joint()));
    } else {
      const Joint in_world = in_the_world(scene_, joint);
      fields(in_world, {.anchor_b = in_world.anchor_a});
    }
    zero_restitution(joint);
    if (!joint.drive) return;
    put("model", joint.drive->model);
    Drive implied{.model = joint.drive->model};
    if (joint.drive->max_force) implied.min_force = -*joint.drive->max_force;
    drive_fields(*joint.drive, limit_keys_of(joint.kind), implied, joint.curve.has_value());
  }

  void table(const Deformable& body) {
    fields(body);
    if (const auto cells = cells_of(body.mesh)) {
      put("box", 2 * body.mesh.nodes.back());
      put("cells", *cells);
      return;
    }
    put("particles", body.mesh.nodes);
    if (!body.mesh.tetrahedra.empty()) put("tetrahedra", body.mesh.tetrahedra);
  }

  const Scene& scene_;
  std::string text_;
};

}  // namespace

std::string to_toml(const Scene& scene) { return SceneWriter(scene).write(); }

std::string omitted_as_toml(const std::vector<std::string>& entries) {
  std::string lines;
  for (const std::string& entry : entries) lines += fmt::format("  {},\n", literal(entry));
  return entries.empty() ? "" : fmt::format("omitted = [\n{}]\n", lines);
}

}  // namespace validation
