// The host's side of `./run determinism`.
//
//   judge expect EXPECTED                    writes the record that every target is held to
//   judge compare EXPECTED TARGET RECORD     exits with 1 if the target's record differs

#include <fstream>
#include <iomanip>
#include <iostream>

#include "compare.hpp"
#include "play.hpp"

namespace determinism {
namespace {

Record read_file(const std::string& path) try {
  std::ifstream file(path);
  if (!file) throw std::runtime_error("it cannot be opened");
  return read_record(file);
} catch (const std::runtime_error& error) {
  throw std::runtime_error(path + ": " + error.what());
}

int expect(const std::string& path) {
  const std::vector<Scene> scenes = all_scenes();
  std::ofstream file(path);
  write_record(file, expected_record(scenes));

  int frames = 0;
  for (const Scene& scene : scenes) frames += scene.frames;
  std::cout << scenes.size() << " scenes, " << frames << " frames.\n";

  const Scene chaos = chaos_scene();
  const Divergence growth = divergence(chaos);
  if (growth.frame == 0) {
    std::cout << "Scene chaos is not chaotic: 2^-64 m grows only to " << growth.largest << " m.\n";
    return 1;
  }
  std::cout << "In scene chaos, a change of 2^-64 m at the start grows to 1 m by frame "
            << growth.frame << " of " << chaos.frames << ".\n";
  return 0;
}

int compare(const Record& expected, const std::string& target, const Record& got) {
  const std::vector<std::string> found = differences(all_scenes(), expected, got);
  std::string ways;
  for (const std::string& way : got.ways()) ways += (ways.empty() ? "" : ", ") + way;
  std::cout << (found.empty() ? "  same    " : "  DIFFERS ") << std::left << std::setw(16) << target
            << ' ' << ways << " (" << got.machine << ")\n";
  for (const std::string& difference : found)
    std::cout << "    " << target << ": " << difference << '\n';
  return found.empty() ? 0 : 1;
}

}  // namespace
}  // namespace determinism

int main(int argc, char** argv) try {
  using namespace determinism;
  const std::vector<std::string> words(argv + 1, argv + argc);
  if (words.size() == 2 && words[0] == "expect") return expect(words[1]);
  if (words.size() == 4 && words[0] == "compare")
    return compare(read_file(words[1]), words[2], read_file(words[3]));
  throw std::runtime_error("give 'expect EXPECTED' or 'compare EXPECTED TARGET RECORD'");
} catch (const std::exception& error) {
  std::cerr << "judge: " << error.what() << '\n';
  return 2;
}
