#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "numbers/triple.hpp"

namespace validation::mesh_formats {

/// A line, or in a file with binary data an offset in bytes.
struct Place {
  std::size_t position = 0;
  bool in_bytes = false;

  /// `file:line: cause`, or `file: byte N: cause`.
  [[nodiscard]] std::string message(const std::string& file, std::string_view cause) const;
};

enum class Encoding { text, little_endian, big_endian };

/// Reads a mesh file's words and values, with any line ends. It never trusts a count: what runs
/// past the end of the file is refused, as an InputError. Each `what` names a value in messages.
class Scanner {
 public:
  Scanner(std::string bytes, std::string file);
  /// Over one array of a file, which starts on `line`. Binary values are all placed on that line.
  Scanner(std::string array, Encoding encoding, std::string file, std::size_t line);

  [[nodiscard]] const std::string& file() const { return file_; }
  /// Where the last word or value began.
  [[nodiscard]] Place place() const;
  [[noreturn]] void refuse(std::string_view cause) const;
  /// Refuses `word`, or the end of the file if it is empty.
  [[noreturn]] void refuse_word(std::string_view word, std::string_view what) const;

  /// From here on, `#` starts a comment.
  void allow_comments() { comments_ = true; }
  /// How values are written from here on. Words are always text.
  void set_encoding(Encoding encoding) { encoding_ = encoding; }
  [[nodiscard]] bool is_binary() const { return encoding_ != Encoding::text; }

  /// The next word; empty at the end of the file, or of the line within a record.
  std::string_view word();
  std::string_view peek();
  /// Whether `text` comes next, after any blanks and in any case. Unlike peek(), which passes those
  /// blanks, this is safe before binary data.
  [[nodiscard]] bool comes_next(std::string_view text) const;
  void expect(std::string_view keyword);
  /// Passes all that comes before the keyword, which binary data may touch.
  void skip_to(std::string_view keyword);
  /// A whole number that is text even in a binary file.
  std::uint64_t count(std::string_view what);
  /// Refuses a count of nodes or cells that is over limits::kMeshEntries.
  void check_entries(std::uint64_t count, std::string_view items) const;
  /// A header's count, once it has passed that check.
  [[nodiscard]] std::uint64_t entries(std::uint64_t count, std::string_view items) const {
    check_entries(count, items);
    return count;
  }
  /// Passes the rest of the line and its end, and returns the rest.
  std::string_view rest_of_line();
  /// The next line that is not blank, from its first word on; empty at the end of the file.
  std::string_view line();
  [[nodiscard]] std::size_t next_line() const { return line_; }
  /// All that is left, which stays unread.
  [[nodiscard]] std::string_view rest() const { return std::string_view(bytes_).substr(offset_); }
  /// Binary values start on the line after a header; for text this does nothing.
  void begin_data();
  /// Whether the last word touched the end of the file, so that it may have been cut short.
  [[nodiscard]] bool ended_abruptly() const {
    return !is_binary() && !is_array_ && offset_ == bytes_.size() && !bytes_.ends_with('\n') &&
           !bytes_.ends_with('\r');
  }

  /// In text, a record is one line: neither too few values nor too many pass.
  void begin_record();
  void end_record();
  /// Passes what is left of a record's line, and returns how many values that was.
  std::size_t skip_rest_of_record();

  /// These values take `size` bytes each in a binary file.
  std::uint64_t whole(std::string_view what, std::size_t size = 4);
  Vector point(std::size_t size = 8);
  void skip(std::uint64_t values, std::string_view what, std::size_t size = 4);

  /// The value of a piece of the last line.
  [[nodiscard]] std::uint64_t count_in(std::string_view text, std::string_view what) const;
  [[nodiscard]] Number coordinate_in(std::string_view text) const;

 private:
  void pass_line_end();
  void pass_blanks();
  std::uint64_t bits(std::string_view what, std::size_t size);
  Number coordinate(std::size_t size);

  std::string bytes_;
  std::string file_;
  std::size_t offset_ = 0;
  std::size_t line_ = 1;
  std::size_t last_offset_ = 0;
  std::size_t last_line_ = 1;
  Encoding encoding_ = Encoding::text;
  bool comments_ = false;
  bool in_record_ = false;
  bool is_array_ = false;
};

/// Whether two words are equal, whatever their case.
bool same_word(std::string_view a, std::string_view b);

}  // namespace validation::mesh_formats
