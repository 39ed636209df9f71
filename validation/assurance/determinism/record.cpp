#include "record.hpp"

#include <algorithm>
#include <charconv>
#include <istream>
#include <ostream>
#include <stdexcept>
#include <string_view>

namespace determinism {
namespace {

std::string to_hex(const std::vector<std::uint8_t>& bytes) {
  std::string text(2 * bytes.size(), ' ');
  char* out = text.data();
  for (const std::uint8_t byte : bytes) {
    *out++ = "0123456789abcdef"[byte >> 4];
    *out++ = "0123456789abcdef"[byte & 15];
  }
  return text;
}

std::vector<std::uint8_t> from_hex(std::string_view text) {
  const auto digit = [](char c) {
    if (c >= '0' && c <= '9') return c - '0';
    if (c >= 'a' && c <= 'f') return c - 'a' + 10;
    throw std::invalid_argument("a snapshot is not hexadecimal");
  };
  std::vector<std::uint8_t> bytes(text.size() / 2);
  const char* in = text.data();
  for (std::uint8_t& byte : bytes) {
    byte = static_cast<std::uint8_t>(16 * digit(in[0]) + digit(in[1]));
    in += 2;
  }
  return bytes;
}

std::string_view take_word(std::string_view& rest) {
  const std::string_view word = rest.substr(0, rest.find(' '));
  rest.remove_prefix(std::min(rest.size(), word.size() + 1));
  return word;
}

template <class Integer>
Integer take_number(std::string_view& rest) {
  const std::string_view word = take_word(rest);
  Integer value = 0;
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
  if (error != std::errc() || end != word.data() + word.size())
    throw std::invalid_argument("a number is missing");
  return value;
}

void read_line(std::string_view rest, Record& record) {
  const std::string_view kind = take_word(rest);
  if (kind == "machine") {
    record.machine = rest;
  } else if (kind == "run") {
    const std::string_view scene = take_word(rest);
    record.runs.push_back({std::string(scene), std::string(rest)});
  } else if (kind == "frame" && !record.runs.empty()) {
    Frame& frame = record.runs.back().frames[take_number<int>(rest)];
    frame.hash = take_number<std::uint64_t>(rest);
    frame.results = rest;
  } else if (kind == "snapshot" && !record.runs.empty()) {
    const int frame = take_number<int>(rest);
    record.runs.back().snapshots[frame] = from_hex(rest);
  } else {
    throw std::invalid_argument("it is no part of a record");
  }
}

}  // namespace

const Run* Record::find(const std::string& scene, const std::string& way) const {
  for (const Run& run : runs)
    if (run.scene == scene && run.way == way) return &run;
  return nullptr;
}

std::vector<std::string> Record::ways() const {
  std::vector<std::string> found;
  for (const Run& run : runs)
    if (std::find(found.begin(), found.end(), run.way) == found.end()) found.push_back(run.way);
  return found;
}

void write_record(std::ostream& out, const Record& record) {
  out << "machine " << record.machine << '\n';
  for (const Run& run : record.runs) {
    out << "run " << run.scene << ' ' << run.way << '\n';
    for (const auto& [number, frame] : run.frames)
      out << "frame " << number << ' ' << frame.hash << ' ' << frame.results << '\n';
    for (const auto& [number, bytes] : run.snapshots)
      out << "snapshot " << number << ' ' << to_hex(bytes) << '\n';
  }
  out << "end\n" << std::flush;
  if (!out) throw std::runtime_error("the record could not be written");
}

Record read_record(std::istream& in) {
  Record record;
  std::string line;
  for (int number = 1; std::getline(in, line); ++number) {
    if (line == "end") return record;
    try {
      read_line(line, record);
    } catch (const std::invalid_argument& error) {
      throw std::runtime_error("line " + std::to_string(number) + ": " + error.what());
    }
  }
  throw std::runtime_error("the record is cut off");
}

}  // namespace determinism
