#include "formats/toml/read_scene.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <map>
#include <stdexcept>
#include <unordered_map>

#include "formats/mesh/read_mesh.hpp"
#include "formats/text_file.hpp"
#include "formats/toml/find_mesh.hpp"
#include "formats/toml/long_lists.hpp"
#include "formats/toml/read_contact.hpp"
#include "formats/toml/table.hpp"
#include "numbers/limits.hpp"
#include "scene/check_scene.hpp"
#include "scene/curves.hpp"
#include "scene/joints.hpp"
#include "scene/refine.hpp"
#include "scene/regions.hpp"

namespace validation {
namespace {

// Errors about a field then point at the shorthand that gave it.
void alias(Source& source, std::string_view typed, std::string_view field) {
  const std::optional<std::size_t> line = source.key_lines.find(typed);
  if (line && !source.key_lines.contains(field)) source.key_lines.set(field, *line);
}

Number get_at_least_zero(const Table& table, std::string_view key) {
  auto value = table.get<Number>(key);
  if (value < 0) table.refuse(key, fmt::format("{} must not be negative", key));
  return value;
}

// An irrational value that the shorthand `key` stands for.
Number rounded(const Table& table, std::string_view key, const Precise& value) {
  try {
    return Number::from_precise(value);
  } catch (const std::invalid_argument&) {
    table.refuse(key, fmt::format("'{}' gives {}, which is out of range", key, value.general(3)));
  }
}

Drive read_drive(const Table& table, const LimitKeys& limits, RowModel usual_model) {
  Drive drive{.model = usual_model};
  for_each_drive_key(limits,
                     [&](std::string_view key, auto member) { table.read(key, drive.*member); });
  const bool motor = table.has("target_velocity") && !table.has("target");
  if (motor && drive.model == RowModel::hard) drive.target.reset();
  return drive;
}

// A curve scales the target, which is therefore 1 unless it is given; or else a motor's speed.
std::optional<Drive> read_joint_drive(const Table& table, const LimitKeys& limits) {
  const Keys keys = drive_keys(limits);
  const bool follows_curve = table.has("curve");
  if (!follows_curve && std::ranges::none_of(keys, [&](auto key) { return table.has(key); }))
    return std::nullopt;
  const bool sprung = table.has("stiffness") || table.has("damping");
  Drive drive = read_drive(table, limits, sprung ? RowModel::force_spring : RowModel::hard);
  if (drive.max_force && !table.has(limits.min))
    drive.min_force = -get_at_least_zero(table, limits.max);
  if (follows_curve && !table.has("target")) {
    const bool is_motor = table.has("target_velocity") && !table.has("stiffness");
    drive.target = is_motor ? std::nullopt : std::optional<Number>(1);
  }
  return drive;
}

void add_drive(const Table& table, Joint& joint) {
  const LimitKeys limits = limit_keys_of(joint.kind);
  if (preset_of(joint.kind).can_be_driven()) {
    for (const LimitKeys& other : {kForceLimits, kTorqueLimits}) {
      for (const auto& [key, own] : {std::pair{other.min, limits.min}, {other.max, limits.max}}) {
        if (key != own && table.has(key)) {
          table.refuse(key, fmt::format("the drive of a {} is limited by '{}', not by '{}'",
                                        name_of(joint.kind), own, key));
        }
      }
    }
    joint.drive = read_joint_drive(table, limits);
    alias(joint.source, limits.min, kForceLimits.min);
    alias(joint.source, limits.max, kForceLimits.min);
    alias(joint.source, limits.max, kForceLimits.max);
  }
}

void check_format(const Table& top) {
  const int format = top.get("format", kSceneFormat);
  if (format > kSceneFormat) {
    top.refuse("format", fmt::format("format {} is newer than this version of Hooke, which reads "
                                     "format {}",
                                     format, kSceneFormat));
  }
  if (format < 1) top.refuse("format", "there is no format 0: the first is 1");
}

Mesh read_box(const Table& table) {
  const auto size = table.get<Vector>("box");
  const auto cells = table.get<std::array<int, 3>>("cells", {1, 1, 1});
  try {
    return box_mesh(size, cells);
  } catch (const std::invalid_argument& error) {
    table.refuse(std::min({size.x, size.y, size.z}) > 0 ? "cells" : "box", error.what());
  }
}

// A few lines can ask for any number of cells, so they are counted before the first is made.
void check_box_cells(const Table& top, const std::string& file) {
  const TomlValue* list = top.find("deformable");
  if (list == nullptr || list->kind != TomlValue::Kind::array) return;
  Number total;
  for (const TomlValue& value : list->items) {
    const Table table(value, "[[deformable]]", file);
    if (!table.has("box")) continue;
    const auto [x, y, z] = table.get<std::array<int, 3>>("cells", {1, 1, 1});
    const Number cells = Number(x) * y * z;
    if (cells > limits::kBoxCells) read_box(table);  // which refuses it in its own words
    total = total + cells;
    if (total > limits::kBoxCells)
      table.refuse("cells", "the scene's boxes are " + limits::over(limits::kBoxCells, "cells"));
  }
}

Mesh read_inline_mesh(const Table& table) {
  Mesh mesh;
  table.read("particles", mesh.nodes);
  table.read("tetrahedra", mesh.tetrahedra);
  if (const auto fault = find_fault(mesh)) {
    table.refuse(table.find("tetrahedra")->items[fault->tetrahedron],
                 fmt::format("tetrahedron {} {}", fault->tetrahedron, fault->cause));
  }
  return mesh;
}

// The kind of the table that has this name; empty if none has. It may not have been read yet.
std::string_view table_named(const TomlValue& document, std::string_view name) {
  for (const TomlValue& list : document.items) {
    for (const TomlValue& table : list.items) {
      for (const TomlValue& item : table.items) {
        if (item.key == "name" && item.text == name && !name.empty()) return list.key;
      }
    }
  }
  return {};
}

class SceneReader {
 public:
  SceneReader(const TomlValue& document, const LongLists& later, const std::filesystem::path& file)
      : document_(document), later_(later), path_(file), file_(file.string()) {
    scene_.name = file.stem().string();
    body_indices_.emplace(scene_.bodies[kWorld].name, kWorld);
  }

  Scene read() && {
    const Table top(document_, "the scene", file_);
    check_format(top);
    for (const std::string_view key : keys_of(Settings())) {
      if (top.has(key)) top.refuse(key, fmt::format("'{}' belongs under [solver]", key));
    }
    Keys tables{"format", "omitted", "solver", "contact", kHingeTable};
    for_each_kind([&](std::string_view table, auto) { tables.push_back(table); });
    top.allow_only(tables);
    warn_of_omissions(top);
    if (!top.has("solver")) top.refuse("", "the scene needs a [solver] table with a 'duration'");
    scene_.solver = fields<Settings>(Table(*top.find("solver"), "[solver]", file_));
    if (const TomlValue* rules = top.find("contact"))
      scene_.contact = read_contact(Table(*rules, "[contact]", file_));

    check_box_cells(top, file_);
    for_each_kind([&](std::string_view table, auto list) {
      if (table == "joint")
        for_each_table(top, kHingeTable, [&](const Table& one) { add_hinge(one); });
      read_all(top, table, scene_.*list);
      if (table == "body") settle_bodies();
    });
    check_scene(scene_);
    for (std::string& line : idle_contact_keys(scene_)) scene_.warnings.push_back(std::move(line));
    warn_of_late_kicks();
    warn_of_unused_curves();
    note_wide_targets();
    return std::move(scene_);
  }

 private:
  void for_each_table(const Table& top, std::string_view key,
                      const std::function<void(const Table&)>& visit) const {
    const TomlValue* list = top.find(key);
    if (list == nullptr) return;
    const std::string title = fmt::format("[[{}]]", key);
    if (list->kind != TomlValue::Kind::array) {
      top.refuse(key, fmt::format("write each {} as {}, in double brackets", key, title));
    }
    for (const TomlValue& value : list->items) visit(Table(value, title, file_));
    later_.for_each(key, [&](const TomlValue& value) { visit(Table(value, title, file_)); });
  }

  template <class Item>
  void read_all(const Table& top, std::string_view key, std::vector<Item>& items) {
    const bool is_shared = key == "load" || key == "kick";
    if (!is_shared && later_.count(key) > 0) items.reserve(items.size() + 1 + later_.count(key));
    for_each_table(top, key, [&](const Table& table) {
      if (is_shared && deformable_named(table).has_value() != OnADeformable<Item>) return;
      layouts_.share(items.emplace_back(element(Of<Item>(), table)).source.key_lines);
    });
  }

  // What follows looks up their names, divides by their masses, and needs where they start.
  void settle_bodies() {
    check_bodies(scene_);
    for (Body& body : scene_.bodies) {
      if (body.curve) body.position += starting_shift(scene_, body);
    }
  }

  // A visitor of a field list, which reads each key into `item`.
  template <class Item>
  [[nodiscard]] auto reading(const Table& table, Item& item) const {
    item.source = table.source();
    return [this, &table, &item](std::string_view key, auto member, const Key& about = {}) {
      if (about.required) table.require(key);
      if constexpr (std::is_same_v<decltype(member), std::size_t Item::*>) {
        item.*member =
            OnADeformable<Item> ? deformable_named(table).value_or(0) : body_index(table, key);
      } else if constexpr (std::is_same_v<decltype(member), CurveIndex Item::*>) {
        if (table.has(key))
          item.*member = key == "curve" ? curve_index(table, key) : body_index(table, key);
      } else if constexpr (std::is_same_v<decltype(member), std::vector<Pin> Item::*>) {
        item.*member = read_pins(table, key);
      } else {
        table.read(key, item.*member);
      }
    };
  }

  // Reads the keys that stand for one field each, and lets the shorthands pass.
  template <class Item>
  [[nodiscard]] Item fields(const Table& table) const {
    Item item;
    static const Keys keys = keys_of(Item());
    table.allow_only(keys);
    for_each_key<Item>(reading(table, item));
    return item;
  }

  // A kind with no shorthands needs only its field list.
  template <class Item>
  Item element(Of<Item>, const Table& table) {
    return fields<Item>(table);
  }

  [[nodiscard]] std::size_t body_index(const Table& table, std::string_view key) const {
    const auto name = table.get<std::string>(key);
    const auto found = body_indices_.find(name);
    if (found != body_indices_.end()) return found->second;
    if (const std::string_view owner = table_named(document_, name); !owner.empty()) {
      table.refuse(key, fmt::format("{} is a [[{}]], and {} must name a [[body]] or 'world'",
                                    in_quotes(name), owner, key));
    }
    Keys names;
    for (const Body& known : scene_.bodies) names.emplace_back(known.name);
    if (key == "body") {
      for (const Deformable& known : scene_.deformables) names.emplace_back(known.name);
    }
    table.refuse(key, fmt::format("unknown body {}; {}", in_quotes(name), suggestion(name, names)));
  }

  [[nodiscard]] std::size_t curve_index(const Table& table, std::string_view key) const {
    const auto name = table.get<std::string>(key);
    const auto found = curve_indices_.find(name);
    if (found != curve_indices_.end()) return found->second;
    Keys names;
    for (const Curve& known : scene_.curves) names.emplace_back(known.name);
    table.refuse(key,
                 fmt::format("unknown curve {}; {}", in_quotes(name), suggestion(name, names)));
  }

  [[nodiscard]] std::optional<std::size_t> deformable_named(const Table& table) const {
    const auto found = deformable_indices_.find(table.get<std::string>("body"));
    return found == deformable_indices_.end() ? std::nullopt : std::optional(found->second);
  }

  [[nodiscard]] std::vector<Pin> read_pins(const Table& table, std::string_view key) const {
    std::vector<Pin> pins;
    for (const TomlValue& value : table.list(key))
      pins.push_back(fields<Pin>(Table(value, "{ min = ..., max = ... }", file_)));
    return pins;
  }

  Curve element(Of<Curve>, const Table& table) {
    auto result = fields<Curve>(table);
    table.one_of({"sine", "points"});
    for (const std::string_view key : keys_of(Sine())) alias(result.source, "sine", key);
    for (std::size_t i = 1; i < result.points.size(); ++i) {
      if (result.points[i][0] > result.points[i - 1][0]) continue;  // nothing can be wrong with it
      result.source.key_lines.set(fmt::format("points[{}]", i),
                                  table.find("points")->items[i].line);
    }
    curve_indices_.emplace(result.name, scene_.curves.size());
    return result;
  }

  Load element(Of<Load>, const Table& table) {
    refuse_keys(table, {"region", "pressure"}, "a deformable");
    auto result = fields<Load>(table);
    if (!table.has("torque")) table.one_of({"force", "torque"});
    return result;
  }

  SoftLoad element(Of<SoftLoad>, const Table& table) {
    refuse_keys(table, {"torque", "anchor"}, "a rigid body");
    auto result = fields<SoftLoad>(table);
    if (!table.has("pressure")) table.one_of({"force", "pressure"});
    return result;
  }

  Kick element(Of<Kick>, const Table& table) {
    refuse_keys(table, {"region"}, "a deformable");
    return fields<Kick>(table);
  }

  SoftKick element(Of<SoftKick>, const Table& table) {
    refuse_keys(table, {"anchor"}, "a rigid body");
    return fields<SoftKick>(table);
  }

  // Of a load or a kick: those that it takes only on the other kind of body.
  void refuse_keys(const Table& table, std::initializer_list<std::string_view> keys,
                   std::string_view owner) const {
    for (const std::string_view key : keys) {
      if (!table.has(key) || !table.has("body")) continue;
      if (!deformable_named(table)) (void)body_index(table, "body");  // it may be misspelt
      table.refuse(key, fmt::format("'{}' is for {}, and {} is not one", key, owner,
                                    in_quotes(table.get<std::string>("body"))));
    }
  }

  Body element(Of<Body>, const Table& table) {
    auto result = fields<Body>(table);
    if (result.is_dynamic()) table.require("mass");
    read_shape(table, scene_.contact.has_value(), result);
    if (!result.is_dynamic() && table.has("inertia")) {
      warn(result.source, "inertia",
           fmt::format("'inertia' has no effect on a {} body", name_of(result.kind)));
    }
    for (const char* shape : {"box", "radius", "capsule"}) alias(result.source, shape, "inertia");
    body_indices_.emplace(result.name, scene_.bodies.size());
    return result;
  }

  [[nodiscard]] Number effective_mass(const Table& table, std::string_view key,
                                      const Spring& ends) const {
    const Number inverse =
        scene_.bodies[ends.body_a].inverse_mass() + scene_.bodies[ends.body_b].inverse_mass();
    if (inverse == 0) table.refuse(key, fmt::format("'{}' needs a dynamic body at one end", key));
    return 1 / inverse;
  }

  // k = m ω² and c = 2 ζ √(k m).
  void resolve_frequency_and_ratio(const Table& table, Spring& result) const {
    if (table.at_most_one_of({"stiffness", "frequency"}) == "frequency") {
      const Precise omega = 2 * Precise::pi() * get_at_least_zero(table, "frequency").to_precise();
      const Precise mass = effective_mass(table, "frequency", result);
      result.stiffness = rounded(table, "frequency", mass * square(omega));
    }
    if (table.at_most_one_of({"damping", "damping_ratio"}) == "damping_ratio") {
      if (result.stiffness < 0) return;  // check_scene() refuses it
      if (result.stiffness == 0) {
        table.refuse("damping_ratio", "'damping_ratio' needs a stiffness or frequency above 0");
      }
      const Number ratio = get_at_least_zero(table, "damping_ratio");
      const Number squared =
          4 * ratio * ratio * result.stiffness * effective_mass(table, "damping_ratio", result);
      const std::optional<Number> root = squared.exact_root();
      result.damping = root ? *root : rounded(table, "damping_ratio", sqrt(squared.to_precise()));
    }
  }

  Spring element(Of<Spring>, const Table& table) {
    auto result = fields<Spring>(table);
    if (!table.has("damping")) table.one_of({"stiffness", "frequency"});
    resolve_frequency_and_ratio(table, result);
    result.isotropic_damper =
        table.has("damper") && table.choice("damper", Keys{"axial", "isotropic"}) == 1;
    alias(result.source, "frequency", "stiffness");
    alias(result.source, "damping_ratio", "damping");
    alias(result.source, "damper", "isotropic_damper");
    return result;
  }

  Row element(Of<Row>, const Table& table) {
    auto result = fields<Row>(table);
    const std::string_view kind = table.one_of({"linear", "angular", "distance"});
    if (kind == "distance") {
      if (!table.get<bool>(kind)) table.refuse(kind, "give 'linear', 'angular' or distance = true");
      result.kind = RowKind::distance;
    } else {
      result.kind = kind == "linear" ? RowKind::linear : RowKind::angular;
      table.read(kind, result.axis);
      alias(result.source, kind, "axis");
    }
    alias(result.source, kind, "kind");
    result.drive = read_drive(table, kForceLimits, RowModel::hard);
    return result;
  }

  void add_hinge(const Table& table) {
    table.allow_only(hinge_keys());
    Joint& hinge = scene_.joints.emplace_back();
    for_each_hinge_key(reading(table, hinge));
    add_drive(table, hinge);
    layouts_.share(hinge.source.key_lines);
  }

  Joint element(Of<Joint>, const Table& table) {
    // What other programs call them.
    for (const auto& [other, own] : {std::pair{"revolute", "hinge"},
                                     {"prismatic", "slider"},
                                     {"spherical", "ball"},
                                     {"weld", "fixed"}}) {
      if (table.get<std::string>("kind") == other)
        table.refuse("kind", fmt::format("unknown kind '{}'; did you mean '{}'?", other, own));
    }
    auto result = fields<Joint>(table);
    if (!table.has("point_b")) result.anchor_b = result.anchor_a;
    add_drive(table, result);
    alias(result.source, "point", "anchor_a");
    alias(result.source, "point_b", "anchor_b");
    alias(result.source, "point", "anchor_b");
    return placed(scene_, std::move(result));
  }

  Mesh read_mesh_file(const Table& table) {
    const auto scale = table.get<Number>("scale", 1);
    if (scale <= 0) table.refuse("scale", "scale must be above 0");
    const std::filesystem::path file = find_mesh(table, path_.parent_path());
    MeshFile loaded = read_mesh(file, scale);
    scene_.notes.insert(scene_.notes.end(), loaded.notes.begin(), loaded.notes.end());
    scene_.warnings.insert(scene_.warnings.end(), loaded.warnings.begin(), loaded.warnings.end());
    return std::move(loaded.mesh);
  }

  void refine(Deformable& body, const Table& table) const {
    const int times = table.get<int>("refine", 0);
    if (times == 0) return;
    if (body.mesh.tetrahedra.empty()) table.refuse("refine", "there are no tetrahedra to refine");
    if (body.mass_per_particle)
      table.refuse("refine", "refine would add mass with each particle; give a density instead");
    std::int64_t count = std::ssize(body.mesh.tetrahedra);
    for (int i = 0; i < times; ++i) {
      count *= 8;
      if (tetrahedra_ + count > limits::kTetrahedra)
        table.refuse("refine", "the scene is " + limits::over(limits::kTetrahedra, "tetrahedra"));
    }
    for (int i = 0; i < times; ++i) body.mesh = refined(body.mesh);
  }

  Deformable element(Of<Deformable>, const Table& table) {
    auto result = fields<Deformable>(table);
    const std::string_view form = table.one_of({"box", "mesh", "particles"});
    for (const auto& [key, owner] :
         {std::pair{"cells", "box"}, {"scale", "mesh"}, {"tetrahedra", "particles"}}) {
      if (table.has(key) && form != owner) {
        table.refuse(key, fmt::format("'{}' goes with '{}', not with '{}'", key, owner, form));
      }
    }
    result.mesh = form == "box"    ? read_box(table)
                  : form == "mesh" ? read_mesh_file(table)
                                   : read_inline_mesh(table);
    refine(result, table);
    tetrahedra_ += std::ssize(result.mesh.tetrahedra);
    if (tetrahedra_ > limits::kTetrahedra)
      table.refuse(form, "the scene is " + limits::over(limits::kTetrahedra, "tetrahedra"));
    alias(result.source, form, "mesh");
    alias(result.source, "pin", "pins");
    deformable_indices_.emplace(result.name, scene_.deformables.size());
    return result;
  }

  void warn(const Source& source, std::string_view key, std::string_view text) {
    scene_.warnings.push_back(source.message(key, text));
  }

  void warn_of_omissions(const Table& top) {
    if (std::ssize(top.list("omitted")) > limits::kOmissions)
      top.refuse("omitted", "omitted is " + limits::over(limits::kOmissions, "entries"));
    for (const std::string& what : top.get<std::vector<std::string>>("omitted"))
      scene_.warnings.push_back("not in this scene: " + what);
  }

  void warn_of_late_kicks() {
    for_each_kick(scene_, [&](const auto& kick) {
      if (kick.substep(scene_.solver) < scene_.solver.frames() * scene_.solver.substeps) return;
      warn(kick.source, "time", "the run ends before this kick acts");
    });
  }

  void warn_of_unused_curves() {
    std::vector<bool> used(scene_.curves.size());
    for_each_element(scene_, [&](const auto& element) {
      if constexpr (requires { element.curve; }) {
        if (element.curve) used[*element.curve] = true;
      }
    });
    for (const ListedPin& listed : listed_pins(scene_)) {
      if (listed.pin->curve) used[*listed.pin->curve] = true;
    }
    for (std::size_t i = 0; i < used.size(); ++i) {
      const Curve& curve = scene_.curves[i];
      if (!used[i]) warn(curve.source, "name", "nothing follows curve " + in_quotes(curve.name));
    }
  }

  // They are allowed, but may have been meant in degrees.
  void note_wide_targets() {
    const auto note = [&](const Source& source, const Drive& drive) {
      const Precise turns = abs(drive.target.value_or(0)).to_precise() / (2 * Precise::pi());
      if (turns <= 1) return;
      scene_.notes.push_back(source.message(
          "target", fmt::format("the target is in radians, and so {} turns", turns.general(3))));
    };
    for (const Row& row : scene_.rows) {
      if (row.kind == RowKind::angular) note(row.source, row.drive);
    }
    for (const Joint& joint : scene_.joints) {
      if (joint.drive && joint.kind == JointKind::hinge) note(joint.source, *joint.drive);
    }
  }

  const TomlValue& document_;
  const LongLists& later_;
  std::filesystem::path path_;
  std::string file_;
  Scene scene_;
  KeyLines::Layouts layouts_;
  std::unordered_map<std::string, std::size_t> body_indices_;
  std::map<std::string, std::size_t> curve_indices_;
  std::map<std::string, std::size_t> deformable_indices_;
  std::int64_t tetrahedra_ = 0;
};

}  // namespace

Scene scene_from(const TomlValue& document, const std::filesystem::path& file) {
  return SceneReader(document, LongLists(), file).read();
}

Scene parse_scene(std::string_view toml, const std::filesystem::path& file) {
  const std::string text = checked_toml_text(toml, file.string());
  // The boxes of all the deformables are counted before the first is read.
  if (const LongLists later(text, /*except=*/"deformable"); !later.empty()) {
    try {
      return SceneReader(later.all_else(), later, file).read();
    } catch (const InputError&) {
      // Only the whole document shows which fault is the first, and what a wrong name belongs to.
    }
  }
  return scene_from(parse_checked_toml(text, file.string()), file);
}

Scene read_scene(const std::filesystem::path& file) { return parse_scene(read_file(file), file); }

}  // namespace validation
