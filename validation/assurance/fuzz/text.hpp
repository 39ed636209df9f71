#pragma once

// What the targets of text files share.

#include <algorithm>
#include <string>
#include <string_view>

#include "formats/text_file.hpp"
#include "targets.hpp"

namespace fuzz {

/// A message must name its file, and must not be able to drive a terminal.
inline void require_fit_to_show(std::string_view message, std::string_view file) {
  require(message.starts_with(file), "a message starts with its file");
  require(std::none_of(message.begin(), message.end(),
                       [](unsigned char c) { return c < ' ' && c != '\n'; }),
          "a message holds no control character");
}

inline bool is_plain_unix_text(std::string_view bytes) {
  return std::all_of(bytes.begin(), bytes.end(),
                     [](char c) { return (c >= ' ' && c <= '~') || c == '\n' || c == '\t'; });
}

/// Plain Unix text as Windows would save it: with CRLF and a byte order mark, in UTF-8 if its size
/// is even and in UTF-16 if it is odd.
inline std::string as_windows_saves(std::string_view text) {
  const std::string lines = validation::replaced(text, "\n", "\r\n");
  if (text.size() % 2 == 0) return "\xEF\xBB\xBF" + lines;
  std::string wide = "\xFF\xFE";
  for (const char letter : lines) wide += {letter, '\0'};
  return wide;
}

}  // namespace fuzz
