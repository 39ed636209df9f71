#include <fmt/format.h>
#include <zlib.h>

#include <boost/archive/iterators/base64_from_binary.hpp>
#include <boost/archive/iterators/transform_width.hpp>

#include "mesh_samples.hpp"

namespace validation {
namespace {

using testing::HasSubstr;

const std::string kTextPiece = R"(<Piece NumberOfPoints="6" NumberOfCells="3">
<Points><DataArray type="Float32" NumberOfComponents="3" format="ascii">
0 0 0 1 0 0 0 1 0
0 0 0.5 9 9 9 0 0 -0.25
<InformationKey name="L2_NORM_RANGE"><Value index="0">0</Value></InformationKey>
</DataArray></Points><Cells>
<DataArray type="Int64" Name="connectivity" format="ascii">0 4 0 1 2 3 0 1 2 5</DataArray>
<DataArray type="Int64" Name="offsets" format="ascii">2 6 10</DataArray>
<DataArray type="UInt8" Name="types" format="ascii">3 10 10</DataArray>
</Cells></Piece>
)";

std::string vtu_of(const std::string& pieces, const std::string& attributes = "",
                   const std::string& appended = "") {
  return fmt::format(
      "<?xml version='1.0'?>\n<VTKFile type='UnstructuredGrid' {}><UnstructuredGrid>\n"
      "{}</UnstructuredGrid>{}</VTKFile>\n",
      attributes, pieces, appended);
}

std::string in_base64(const std::string& bytes) {
  namespace iterators = boost::archive::iterators;
  using Encoded = iterators::base64_from_binary<iterators::transform_width<const char*, 6, 8>>;
  std::string text(Encoded(bytes.data()), Encoded(bytes.data() + bytes.size()));
  return text + std::string((4 - text.size() % 4) % 4, '=');
}

struct BinaryVtu {
  enum Where { inline_as_one, inline_apart, appended_base64, appended_raw };
  Where where = appended_raw;
  Packer pack;
  std::size_t size = 4;   // of a header's values, a coordinate and an index
  std::size_t block = 0;  // 0: not compressed

  [[nodiscard]] std::string encoded(const std::string& bytes) const {
    std::vector<std::uint64_t> header{bytes.size()};
    std::string data = bytes;
    if (block > 0) {
      header = {(bytes.size() + block - 1) / block, block, bytes.size() % block};
      data.clear();
      for (std::size_t first = 0; first < bytes.size(); first += block) {
        std::string packed(compressBound(block), '\0');
        uLongf length = packed.size();
        compress(reinterpret_cast<Bytef*>(packed.data()), &length,
                 reinterpret_cast<const Bytef*>(&bytes[first]),
                 std::min(block, bytes.size() - first));
        header.push_back(length);
        data += packed.substr(0, length);
      }
    }
    const std::string sizes = pack.whole(size, header);
    if (where == appended_raw) return sizes + data;
    return where == inline_as_one ? in_base64(sizes + data) : in_base64(sizes) + in_base64(data);
  }

  [[nodiscard]] std::string file() const {
    std::string appended;
    const auto array = [&](const std::string& attributes, const std::string& bytes) {
      if (where < appended_base64)
        return fmt::format("<DataArray {} format='binary'>\n {}\n</DataArray>", attributes,
                           encoded(bytes));
      const std::size_t offset = appended.size();
      appended += encoded(bytes);
      return fmt::format("<DataArray {} format='appended' offset='{}'/>", attributes, offset);
    };
    const std::string index = fmt::format("type='Int{}' Name=", 8 * size);
    std::string piece = "<Piece NumberOfPoints='6' NumberOfCells='3'><Points>";
    piece += array(fmt::format("type='Float{}' NumberOfComponents='3'", 8 * size),
                   pack.points(size, 0, 6));
    piece += "</Points><Cells>" + array("type='UInt8' Name='types'", pack.whole(1, {3, 10, 10}));
    piece += array(index + "'connectivity'", pack.whole(size, {0, 4, 0, 1, 2, 3, 0, 1, 2, 5}));
    piece += array(index + "'offsets'", pack.whole(size, {2, 6, 10})) + "</Cells></Piece>";
    return vtu_of(piece,
                  fmt::format("byte_order='{}Endian' header_type='UInt{}' {}",
                              pack.big_endian ? "Big" : "Little", 8 * size,
                              block > 0 ? "compressor='vtkZLibDataCompressor'" : ""),
                  appended.empty()
                      ? ""
                      : fmt::format("<AppendedData encoding='{}'>\n _{}</AppendedData>",
                                    where == appended_raw ? "raw" : "base64", appended));
  }
};

TEST(ReadVtu, TakesEveryWayOfWritingAnArray) {
  EXPECT_EQ(mesh_in(vtu_of(kTextPiece)).mesh, kPair);
  for (const auto where : {BinaryVtu::inline_as_one, BinaryVtu::inline_apart,
                           BinaryVtu::appended_base64, BinaryVtu::appended_raw}) {
    for (const bool big_endian : {false, true}) {
      for (const std::size_t size : {4, 8}) {
        for (const std::size_t block : {0, 24, 32768}) {
          const std::string file = BinaryVtu{where, {big_endian}, size, block}.file();
          EXPECT_EQ(mesh_in(file).mesh, kPair) << file;
        }
      }
    }
  }
}

TEST(ReadVtu, JoinsPiecesWhereTheirPointsCoincide) {
  const std::string first = with(kTextPiece, "0 1 2 5<", "0 1 2 3<");
  const std::string second = with(with(kTextPiece, "2 3 0 1", "2 5 0 1"), "0.5", "0.75");
  const std::string empty = "<Piece NumberOfPoints='0' NumberOfCells='0'/>";
  const MeshFile file = mesh_in(vtu_of(with(first, "-0.25", "7") + empty + second));
  EXPECT_EQ(file.mesh, kPair);
  EXPECT_THAT(file.notes[0], HasSubstr("VTK XML in 3 pieces"));
  EXPECT_THAT(refusal_of_mesh(vtu_of(kTextPiece + with(kTextPiece, "2 5<", "2 6<"))),
              HasSubstr("m:19: tetrahedron 5 names node 6"));
}

TEST(ReadVtu, RefusesByLine) {
  const std::string text = vtu_of(kTextPiece);
  const std::string zipped = BinaryVtu{.block = 32768}.file();
  const std::string base64 = BinaryVtu{.where = BinaryVtu::inline_as_one}.file();
  for (const auto& [file, cause] : std::vector<std::pair<std::string, const char*>>{
           {with(text, "0.5", "0,5"), "m:6: expected a coordinate"},
           {with(with(text, "0.5", "x"), "\n", "\r"), "m:6: expected a coordinate"},
           {with(text, "Points=\"6", "Points=\"7"), "m:6: the array is too short"},
           {with(text, "Points=\"6", "Points=\"5"), "m:6: the array holds more values"},
           {with(text, "Cells=\"3", "Cells=\"2"), "m:10: the array holds more values"},
           {with(text, "Cells=\"3", "Cells=\"20000001"),
            "m:3: 20,000,001 cells are over the limit"},
           {with(text, "2 6 10", "6 2 10"), "m:10: the offsets must never fall"},
           {with(text, "3 10 10", "3 10 12"), "m:11: the mesh holds hexahedra"},
           {with(text, "3 10 10", "3 9 9"), "tetgen -pq m-solid.stl"},
           {with(text, "\"offsets", "\"ends"), "m:3: the piece has no array of offsets"},
           {with(text, "nents=\"3", "nents=\"2"), "m:4: the points must have 3 components"},
           {with(text, "'UnstructuredGrid", "'PolyData"), "m:2: the file's type is 'PolyData'"},
           {"\n<html/>", "m:2: the file is XML, but not VTK's"},
           {with(zipped, "ZLib", "LZMA"), "m:2: compressor is 'vtkLZMADataCompressor'"},
           {with(zipped, "x\x9c", "x\x9d"), "m:3: the array's compressed data is damaged"},
           {with(zipped, "Float32", "Int32"), "expected the type Float32 or Float64"},
           {with(base64, "AAAA", "AA?A"), "m:3: the array is not valid base64"}}) {
    EXPECT_THAT(refusal_of_mesh(file), HasSubstr(cause));
  }
}

TEST(ReadVtu, TrustsNoSize) {
  const Packer pack;
  const std::string file = BinaryVtu{.size = 8, .block = 32768}.file();
  const auto with_header = [&](const std::vector<std::uint64_t>& header) {
    return refusal_of_mesh(with(file, pack.whole(8, {1, 32768, 144}), pack.whole(8, header)));
  };
  EXPECT_THAT(with_header({1, 32768, 1ULL << 40}), HasSubstr("over the limit of 1,073,741,824"));
  EXPECT_THAT(with_header({1, 32768, 1ULL << 29}), HasSubstr("damaged"));
  EXPECT_THAT(with_header({1, 32768, 143}), HasSubstr("damaged"));
  EXPECT_THAT(with_header({1ULL << 61, 32768, 144}), HasSubstr("cut off"));
}

TEST(ReadVtu, NeverTakesPartOfAFileForTheWhole) {
  for (const std::string& file : {vtu_of(kTextPiece), BinaryVtu{}.file(),
                                  BinaryVtu{BinaryVtu::appended_base64, {}, 8, 24}.file()}) {
    for (std::size_t size = 0; size < file.size(); ++size) {
      const std::string part = file.substr(0, size);
      if (refusal_of_mesh(part).starts_with("m:")) continue;
      EXPECT_EQ(mesh_in(part).mesh, kPair) << part;
    }
  }
}

}  // namespace
}  // namespace validation
