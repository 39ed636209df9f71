#include "solvers/engines/calculix.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>
#include <sstream>
#include <stdexcept>

#include "formats/text_file.hpp"

namespace validation {
namespace {

namespace fs = std::filesystem;

// `ccx` takes at most 20 characters for a number, and counts nodes from 1.
std::string real(const Number& value) { return fmt::format("{:.12e}", value.to_double()); }

std::string mesh_of(const Deformable& body, bool is_quadratic) {
  std::string nodes = "*NODE\n";
  std::string held = "*NSET, NSET=HELD\n";
  std::vector<Vector> places;
  const auto add_node = [&](const Vector& at) {
    places.push_back(at);
    const Vector& place = places.back();
    nodes +=
        fmt::format("{}, {}, {}, {}\n", places.size(), real(place.x), real(place.y), real(place.z));
    if (std::ranges::any_of(body.pins, [&](const Pin& pin) { return pin.holds(place); }))
      held += fmt::format("{}\n", places.size());
  };
  for (const Vector& node : body.mesh.nodes) add_node(node + body.position);

  std::string elements = fmt::format("*ELEMENT, TYPE=C3D{}, ELSET=BODY\n", is_quadratic ? 10 : 4);
  std::map<std::pair<std::size_t, std::size_t>, std::size_t> middles;
  const std::vector<int> windings = windings_of(body.mesh);
  for (std::size_t i = 0; i < windings.size(); ++i) {
    std::vector<std::size_t> tags;
    for (const std::uint32_t corner : body.mesh.tetrahedra[i]) tags.push_back(corner + 1);
    if (windings[i] < 0) std::swap(tags[0], tags[1]);
    for (const auto& [a, b] : {std::pair{0, 1}, {1, 2}, {2, 0}, {0, 3}, {1, 3}, {2, 3}}) {
      if (!is_quadratic) break;
      const auto [middle, is_new] =
          middles.try_emplace(std::minmax(tags[a], tags[b]), places.size() + 1);
      if (is_new) add_node((places[tags[a] - 1] + places[tags[b] - 1]) / 2);
      tags.push_back(middle->second);
    }
    elements += fmt::format("{}, {}\n", i + 1, fmt::join(tags, ", "));
  }
  return nodes + elements + held;
}

}  // namespace

bool Calculix::is_installed() { return std::system("command -v ccx >/dev/null") == 0; }

Calculix::Calculix(const Scene& scene, std::size_t particle, bool is_quadratic) {
  const Deformable& body = scene.deformables.at(0);
  model_ = fmt::format(
      "{}*NSET, NSET=WATCHED\n{}\n*BOUNDARY\nHELD, 1, 3\n*MATERIAL, NAME=M\n*ELASTIC\n{}, {}\n"
      "*DENSITY\n{}\n*SOLID SECTION, ELSET=BODY, MATERIAL=M\n",
      mesh_of(body, is_quadratic), particle + 1, real(body.youngs_modulus),
      real(body.poisson_ratio), real(body.density.value()));
  const Vector& g = scene.solver.gravity;
  const Number size = Number::from_precise(norm(precise(g)));
  weight_ = fmt::format("*DLOAD\nBODY, GRAV, {}, {}, {}, {}\n", real(size), real(g.x / size),
                        real(g.y / size), real(g.z / size));
}

std::string Calculix::run(const std::string& step) const {
  std::string folder = fs::temp_directory_path() / "hooke-ccx-XXXXXX";
  if (mkdtemp(folder.data()) == nullptr) throw std::runtime_error("cannot make " + folder);
  std::ofstream(folder + "/job.inp") << model_ << step << "*END STEP\n";
  const std::string command =
      fmt::format("cd '{}' && touch job.dat && OMP_NUM_THREADS=1 ccx job >log 2>&1",
                  replaced(folder, "'", R"('\'')"));
  const int status = std::system(command.c_str());
  const std::string log = read_file(folder + "/log");
  std::string results = read_file(folder + "/job.dat");
  fs::remove_all(folder);
  const std::size_t error = log.find("*ERROR");
  if (status == 0 && error == std::string::npos) return results;
  throw std::runtime_error("ccx failed: " +
                           log.substr(error == std::string::npos ? 0 : error, 400));
}

std::vector<Calculix::Displacement> Calculix::displacements(const std::string& step,
                                                            int stride) const {
  std::istringstream lines(
      run(fmt::format("{}{}*NODE PRINT, NSET=WATCHED, FREQUENCY={}\nU\n", step, weight_, stride)));
  std::vector<Displacement> found;
  for (std::string line; std::getline(lines, line);) {
    std::size_t node = 0;
    if (Displacement u; std::istringstream(line) >> node >> u.x >> u.y >> u.z) found.push_back(u);
  }
  return found;
}

Calculix::Displacement Calculix::sag() const { return displacements("*STEP\n*STATIC\n", 1).at(0); }

// The first table has a line for each mode: its number, ω², ω and the frequency.
std::vector<double> Calculix::frequencies(int count) const {
  std::istringstream lines(run(fmt::format("*STEP\n*FREQUENCY\n{}, 1e-8\n", count)));
  std::vector<double> found;
  for (std::string line; std::ssize(found) < count && std::getline(lines, line);) {
    std::array<double, 4> row{};
    if (std::istringstream(line) >> row[0] >> row[1] >> row[2] >> row[3]) found.push_back(row[3]);
  }
  return found;
}

std::vector<Calculix::Displacement> Calculix::motion(const Settings& settings) const {
  std::vector<Displacement> found =
      displacements(fmt::format("*STEP, NLGEOM, INC=1000000\n*DYNAMIC, DIRECT, ALPHA=0\n{}, {}\n",
                                real(settings.substep()), real(settings.frames() * settings.dt)),
                    settings.substeps);
  if (std::ssize(found) < settings.frames()) throw std::runtime_error("ccx stopped early");
  found.resize(settings.frames());
  return found;
}

}  // namespace validation
