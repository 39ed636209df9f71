// The program that is built for each target: the expected record in, its own record out.

#include <iostream>

#include "play.hpp"

int main() try {
  using namespace determinism;
  std::ios::sync_with_stdio(false);
  write_record(std::cout, target_record(all_scenes(), read_record(std::cin)));
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
