// hooke._native, which hooke/_native.pyi describes, for World and load_scene.

#include <algorithm>
#include <chrono>
#include <memory>

#include "adopt.hpp"
#include "analysis/contradiction.hpp"
#include "casters.hpp"
#include "formats/text_file.hpp"
#include "formats/toml/read_scene.hpp"
#include "hooke/hooke.hpp"
#include "quantities.hpp"
#include "scene/methods.hpp"
#include "scene/names.hpp"
#include "scene/regions.hpp"
#include "solvers/adapter.hpp"
#include "solvers/fixed_world.hpp"

namespace python {
namespace {

namespace py = pybind11;
using hooke::Fix128;
using hooke::Vec3;
using py::literals::operator""_a;

/// Whether it is on a deformable, the index there, the substep, the impulse, the anchor on a rigid
/// body, and the particles' shares. A deformable with no shares takes it by mass.
using AnyKick =
    std::tuple<bool, std::size_t, int, Vec3, Vec3, std::vector<std::pair<std::uint32_t, Fix128>>>;

/// Other threads run during a step, and must then be kept from the world.
class GuardedWorld {
 public:
  explicit GuardedWorld(hooke::World world) : world_(std::move(world)) {}

  hooke::World& get() {
    if (is_stepping_) throw std::runtime_error("another thread is stepping this World");
    return world_;
  }

  /// Takes at least one frame, and returns soon enough for Python to see to its signals.
  void step(const std::array<Fix128, 2>& dt, std::uint64_t most_frames,
            const std::vector<AnyKick>& given) {
    using Clock = std::chrono::steady_clock;
    const validation::FixedWorld::Kicks kicks = kicks_of(given);
    const Clock::time_point pause = Clock::now() + std::chrono::milliseconds(20);
    is_stepping_ = true;
    const std::unique_ptr<bool, void (*)(bool*)> guard(&is_stepping_,
                                                       [](bool* is) { *is = false; });
    const py::gil_scoped_release released;
    world_.step({dt[0], dt[1]}, kicks.rigid, kicks.soft);
    while (--most_frames > 0 && Clock::now() < pause) world_.step({dt[0], dt[1]});
  }

 private:
  validation::FixedWorld::Kicks kicks_of(const std::vector<AnyKick>& given) {
    hooke::World& world = get();
    validation::FixedWorld::Kicks kicks;
    for (const auto& [is_soft, index, substep, impulse, anchor, shares] : given) {
      if (!is_soft) {
        kicks.rigid.push_back({index, impulse, anchor, substep});
        continue;
      }
      hooke::SoftKick& kick = kicks.soft.emplace_back(hooke::SoftKick{index, impulse, {}, substep});
      if (shares.empty()) kick.shares = hooke::region_of(world.deformable(index)).shares;
      for (const auto& [particle, share] : shares) kick.shares.push_back({particle, share});
    }
    return kicks;
  }

  hooke::World world_;
  bool is_stepping_ = false;
};

// Pairs of a frame and a kick, in order of the frames.
py::list kicks_in(const validation::FixedWorld& built) {
  py::list all;
  for (const auto& [frame, kicks] : built.kicks) {
    for (const hooke::Kick& kick : kicks.rigid) {
      all.append(py::make_tuple(
          frame, AnyKick{false, kick.body, kick.substep, kick.impulse, kick.local_anchor, {}}));
    }
    for (const hooke::SoftKick& kick : kicks.soft) {
      AnyKick any{true, kick.deformable, kick.substep, kick.impulse, {}, {}};
      for (const auto& [particle, share] : kick.shares)
        std::get<5>(any).emplace_back(particle, share);
      all.append(py::make_tuple(frame, any));
    }
  }
  return all;
}

py::dict names_in(const validation::Scene& scene) {
  const auto names = [](const auto& things, std::size_t unnamed = 0) {
    std::vector<std::string> all(unnamed);
    for (const auto& thing : things) all.push_back(thing.name);
    return all;
  };
  return py::dict("body"_a = names(scene.bodies), "spring"_a = names(scene.springs),
                  "joint"_a = names(scene.joints, validation::row_groups(scene).size()),
                  "deformable"_a = names(scene.deformables), "collider"_a = names(scene.colliders),
                  "curve"_a = names(scene.curves));
}

py::tuple build(const std::string& file, const std::optional<std::string>& toml) {
  const validation::Scene scene =
      toml ? validation::parse_scene(*toml, file) : validation::read_scene(file);
  validation::refuse_contradictions(scene);
  validation::FixedWorld built = validation::build_world(scene);
  py::list warnings;
  for (const auto& lines : {scene.warnings, built.warnings}) {
    for (const std::string& line : lines) warnings.append(py::bytes(line));
  }
  const py::dict solver("dt"_a = scene.solver.dt.text(),
                        "method"_a = validation::method_name(scene.solver.method));
  const py::dict about("names"_a = names_in(scene), "solver"_a = solver,
                       "contact"_a = scene.contact.has_value(), "kicks"_a = kicks_in(built),
                       "dt"_a = std::array{built.dt.numerator, built.dt.denominator});
  return py::make_tuple(GuardedWorld(std::move(built.world)), about, warnings);
}

py::bytes read_text(const std::string& file) {
  return validation::with_unix_lines(validation::to_utf8(validation::read_file(file), file));
}

void add_soft_load(GuardedWorld& self, std::size_t index, const Vec3& force, Fix128 pressure,
                   const std::optional<std::array<Vec3, 2>>& box,
                   std::optional<std::size_t> curve) {
  const hooke::DeformableBody& body = self.get().deformable(index);
  hooke::Region region =
      box ? hooke::region_of(body, (*box)[0], (*box)[1]) : hooke::region_of(body);
  if (pressure == 0) region.faces.clear();
  if (pressure != 0 && region.faces.empty())
    throw std::invalid_argument("load.region: a pressure needs a face of the surface in it");
  self.get().add_soft_load({index, force, region.shares, pressure, region.faces, curve});
}

// As bytes, since pybind11's arrays would tie the module to one major version of NumPy.
py::bytes floats(GuardedWorld& self, std::string_view kind, std::string_view quantity,
                 std::size_t first, std::size_t count) {
  std::vector<Fix128> numbers;
  for (std::size_t i = first; i < first + count; ++i)
    read(self.get(), {kind, quantity}, i, numbers);
  std::vector<double> array(numbers.size());
  std::ranges::transform(numbers, array.begin(), &Fix128::to_double);
  return {reinterpret_cast<const char*>(array.data()), array.size() * sizeof(double)};
}

py::dict counts(GuardedWorld& self) {
  const hooke::World& world = self.get();
  std::size_t particles = 0;
  for (const hooke::DeformableBody& body : world.deformables()) particles += body.particle_count();
  return py::dict("bodies"_a = world.bodies().size(), "springs"_a = world.spring_count(),
                  "joints"_a = world.joint_count(), "colliders"_a = world.colliders().size(),
                  "deformables"_a = world.deformables().size(), "particles"_a = particles,
                  "curves"_a = world.curves().size());
}

void raise(const char* name, const std::exception& error) {
  const py::object text = py::bytes(error.what()).attr("decode")("errors"_a = "backslashreplace");
  PyErr_SetObject(py::module_::import("hooke._errors").attr(name).ptr(), text.ptr());
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): pybind11 asks for this signature
void translate(std::exception_ptr thrown) try {
  if (thrown) std::rethrow_exception(thrown);
} catch (const hooke::StepError& error) {
  raise("SolverError", error);
} catch (const hooke::ArithmeticError& error) {
  raise("InputError", error);
} catch (const validation::InputError& error) {
  raise("InputError", error);
} catch (const std::logic_error& error) {
  raise("InputError", error);
}

void define_state(py::class_<GuardedWorld>& world) {
  world.def("frame", [](GuardedWorld& self) { return self.get().frame_count(); })
      .def("time", [](GuardedWorld& self) { return self.get().time(); })
      .def("counts", counts)
      .def("floats", floats)
      .def("read",
           [](GuardedWorld& self, std::string_view kind, std::string_view quantity, std::size_t i) {
             std::vector<Fix128> numbers;
             read(self.get(), {kind, quantity}, i, numbers);
             return numbers;
           })
      .def("write", [](GuardedWorld& self, std::string_view kind, std::string_view quantity,
                       std::size_t i, const std::vector<Fix128>& numbers) {
        write(self.get(), {kind, quantity}, i, numbers);
      });
}

void define_snapshots(py::class_<GuardedWorld>& world) {
  world.def("copy", [](GuardedWorld& self) { return GuardedWorld(self.get()); })
      .def("state_hash", [](GuardedWorld& self) { return hooke::state_hash(self.get()); })
      .def("snapshot",
           [](GuardedWorld& self, std::string_view note) {
             const std::vector<std::uint8_t> bytes = hooke::save_snapshot(self.get(), note);
             return py::bytes(reinterpret_cast<const char*>(bytes.data()), bytes.size());
           })
      .def("restore", [](GuardedWorld& self, std::string_view bytes) {
        const std::span data(reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size());
        return py::bytes(hooke::restore_snapshot(self.get(), data).note);
      });
}

void define_changes(py::class_<GuardedWorld>& world) {
  world.def("step", &GuardedWorld::step)
      .def("add_soft_load", add_soft_load)
      .def("adopt",
           [](GuardedWorld& self, GuardedWorld& other, std::vector<std::size_t> bodies,
              std::vector<std::size_t> curves, std::size_t deformables) {
             adopt(self.get(), other.get(), {std::move(bodies), std::move(curves), deformables});
           })
      .def("emptied",
           [](GuardedWorld& self) {
             hooke::World empty(self.get().settings());
             empty.add_body(self.get().body(validation::kWorld));
             return GuardedWorld(std::move(empty));
           })
      .def("set_threads", [](GuardedWorld& self, int threads) {
        hooke::WorldSettings settings = self.get().settings();
        settings.execution.threads = threads;
        self.get().set_settings(settings);
      });
}

}  // namespace
}  // namespace python

PYBIND11_MODULE(_native, module) {
  using namespace python;
  module.attr("__version__") = HOOKE_VERSION;
  module.def("build", build);
  module.def("read_text", read_text);
  py::register_local_exception_translator(translate);
  py::class_<GuardedWorld> world(module, "World");
  define_state(world);
  define_snapshots(world);
  define_changes(world);
}
