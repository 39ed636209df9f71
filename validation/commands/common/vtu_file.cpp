#include "commands/common/vtu_file.hpp"

#include <fmt/format.h>

#include <bit>

#include "output_file.hpp"

namespace validation {
namespace {

constexpr std::uint8_t kVertex = 1;
constexpr std::uint8_t kTriangle = 5;
constexpr std::uint8_t kTetrahedron = 10;

std::string base64(std::string_view bytes) {
  constexpr const char* kBase64Digits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text((bytes.size() + 2) / 3 * 4, '=');
  char* out = text.data();
  unsigned held = 0;
  int bits = 0;
  for (const char byte : bytes) {
    held = held << 8 | static_cast<unsigned char>(byte);
    for (bits += 8; bits >= 6; bits -= 6) *out++ = kBase64Digits[held >> (bits - 6) & 63];
  }
  if (bits > 0) *out = kBase64Digits[held << (6 - bits) & 63];
  return text;
}

// An array's bytes follow their count, and the two are encoded as one.
template <class T>
void write_array(reports::OutputFile& file, std::string_view name, std::string_view type,
                 int components, const std::vector<T>& values) {
  const std::uint64_t length = values.size() * sizeof(T);
  std::string bytes(reinterpret_cast<const char*>(&length), sizeof length);
  if (length > 0) bytes.append(reinterpret_cast<const char*>(values.data()), length);
  file.write(
      fmt::format(R"(<DataArray Name="{}" type="{}"{} format="binary">)", name, type,
                  components == 1 ? "" : fmt::format(R"( NumberOfComponents="{}")", components)));
  constexpr std::size_t kChunk = 30000;  // a multiple of 3, which needs no padding
  for (std::size_t first = 0; first < bytes.size(); first += kChunk)
    file.write(base64(std::string_view(bytes).substr(first, kChunk)));
  file.write("</DataArray>\n");
}

void write_fields(reports::OutputFile& file, std::string_view element,
                  const std::vector<const VtuFile::Field*>& fields) {
  file.write(fmt::format("<{}>\n", element));
  for (const VtuFile::Field* field : fields)
    write_array(file, field->name, "Float64", field->components, field->values);
  file.write(fmt::format("</{}>\n", element));
}

}  // namespace

void VtuFile::add_cell(std::span<const std::uint32_t> points, std::size_t first_point) {
  for (const std::uint32_t point : points)
    connectivity_.push_back(static_cast<std::uint32_t>(first_point + point));
  ends_.push_back(static_cast<std::uint32_t>(connectivity_.size()));
  types_.push_back(points.size() == 1 ? kVertex : points.size() == 3 ? kTriangle : kTetrahedron);
}

void VtuFile::write(reports::OutputFile& file, const Field& points,
                    const std::vector<const Field*>& on_points,
                    const std::vector<const Field*>& on_cells) const {
  file.write(
      fmt::format("<?xml version=\"1.0\"?>\n"
                  "<VTKFile type=\"UnstructuredGrid\" version=\"1.0\" byte_order=\"{}\" "
                  "header_type=\"UInt64\">\n<UnstructuredGrid>\n"
                  "<Piece NumberOfPoints=\"{}\" NumberOfCells=\"{}\">\n",
                  std::endian::native == std::endian::little ? "LittleEndian" : "BigEndian",
                  points.values.size() / 3, types_.size()));
  write_fields(file, "Points", {&points});
  file.write("<Cells>\n");
  write_array(file, "connectivity", "Int32", 1, connectivity_);
  write_array(file, "offsets", "Int32", 1, ends_);
  write_array(file, "types", "UInt8", 1, types_);
  file.write("</Cells>\n");
  write_fields(file, "PointData", on_points);
  write_fields(file, "CellData", on_cells);
  file.write("</Piece>\n</UnstructuredGrid>\n</VTKFile>\n");
  file.finish();
}

}  // namespace validation
