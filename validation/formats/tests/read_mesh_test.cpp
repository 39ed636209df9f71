#include "formats/mesh/read_mesh.hpp"

#include <fmt/format.h>

#include <bit>
#include <cmath>
#include <fstream>
#include <random>

#include "mesh_samples.hpp"

namespace validation {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::Contains;
using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

const std::string kTagged = "30 0 1 0\n10 0 0 0\n20 1. 0 0\n45 9 9 9\n40 0 0 5E-1\n50 0 0 -.25\n";
const std::string kPoints = "0 0 0\n1 0 0\n0 1 0\n0 0 0.5\n9 9 9\n0 0 -0.25\n";

const std::string kGmsh1 = "$NOD\n6\n" + kTagged +
                           "$ENDNOD\n$ELM\n3\n1 1 0 1 2 10 45\n"
                           "2 4 0 1 4 10 20 30 40\n3 4 0 1 4 10 20 30 50\n$ENDELM\n";
const std::string kGmsh2 =
    "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$Nodes\n6\n" + kTagged +
    "$EndNodes\n$Elements\n3\n1 1 2 0 1 10 45\n2 4 2 0 1 10 20 30 40\n3 4 4 0 1 1 -2 10 20 30 50\n"
    "$EndElements\n";
const std::string kGmsh40 =
    "$MeshFormat\n4 0 8\n$EndMeshFormat\n$Nodes\n1 6\n1 3 0 6\n" + kTagged +
    "$EndNodes\n$Elements\n2 3\n1 1 1 1\n1 10 45\n1 3 4 2\n2 10 20 30 40\n3 10 20 30 50\n"
    "$EndElements\n";
const std::string kGmsh41 =
    "$MeshFormat\n4.1 0 8\n$EndMeshFormat\n$Comments\n$Nodes # none\n$EndComments\n"
    "$Nodes\n2 6 1 7\n1 1 1 1\n7\n9 9 9 0.5\n3 1 0 5\n1\n2\n3\n4\n6\n"
    "0 0 0\n1 0 0\n0 1 0\n0 0 0.5\n0 0 -0.25\n$EndNodes\n$Elements\n3 3 1 3\n1 1 1 1\n1 1 7\n"
    "3 1 4 1\n2 1 2 3 4\n3 1 11 1\n3 1 2 3 6 7 7 7 7 7 7\n$EndElements\n";
const std::string kVtk =
    "# vtk DataFile Version 3.0\n\nASCII\nDATASET UNSTRUCTURED_GRID\n"
    "POINTS 6 float\n" +
    kPoints + "CELLS 3 13\n2 0 4\n4 0 1 2 3\n4 0 1 2 5\nCELL_TYPES 3\n3\n10\n10\n";
const std::string kVtk51 =
    "# vtk DataFile Version 5.1\nPOINTS\nascii\ndataset unstructured_grid\n"
    "FIELD FieldData 1\nTIME 1 1 double\n0\nPOINTS 6 double\n" +
    kPoints +
    "METADATA\nINFORMATION 0\n\nCELLS 4 16\nOFFSETS vtktypeint64\n0 2 6 16\n"
    "CONNECTIVITY vtktypeint64\n0 4 0 1 2 3 0 1\n2 5 4 4 4 4 4 4\nCELL_TYPES 3\n3 10 24\n";
const std::string kMedit =
    "# made for a test\nMeshVersionFormatted 2\nDimension\n3\nVertices\n6\n"
    "0 0 0 0\n1 0 0 0\n0 1 0 0\n0 0 5.0D-01 0\n9 9 9 -1\n0 0 -0.25 0 # last\nEdges 1\n1 5 0\n"
    "Corners\n1\n1\nHexahedra\n0\nTetrahedra\n2\n1 2 3 4 0\n1 2 3 6 0\nEnd\n";
const std::string kNode =
    "# nodes\n\n6 3 1 1\n0 0 0 0 .5 1\n1 1 0 0 .5 1\n2 0 1 0 .5 1\n"
    "3 0 0 0.5 .5 1\n4 9 9 9 .5 0\n5 0 0 -0.25 .5 1\n";
const std::string kEle = "2 4 0\n0 0 1 2 3\n1 0 1 2 5\n";

// Its tags start at 10 and its first run has 13 for a tag: bytes that look like line ends.
std::string binary_gmsh2(Packer pack) {
  std::string nodes;
  for (std::size_t i = 0; i < 6; ++i) nodes += pack.whole(4, {10 + i}) + pack.points(8, i, 1);
  return "$MeshFormat\n2.2 1 8\n" + pack.whole(4, {1}) + "\n$EndMeshFormat\n$Nodes\n6\n" + nodes +
         "\n$EndNodes\n$Elements\n3\n" + pack.whole(4, {1, 1, 0, 13, 10, 14}) +
         pack.whole(4, {4, 2, 1, 2, 0, 10, 11, 12, 13, 3, 0, 10, 11, 12, 15}) + "\n$EndElements\n";
}

std::string binary_gmsh41(Packer pack, std::size_t size) {
  return fmt::format("$MeshFormat\n4.1 1 {}\n", size) + pack.whole(4, {1}) +
         "\n$EndMeshFormat\n$Nodes\n" + pack.whole(size, {1, 6, 1, 6}) + pack.whole(4, {3, 1, 0}) +
         pack.whole(size, {6, 1, 2, 3, 4, 5, 6}) + pack.points(8, 0, 6) +
         "\n$EndNodes\n$Elements\n" + pack.whole(size, {1, 2, 1, 2}) + pack.whole(4, {3, 1, 4}) +
         pack.whole(size, {2, 1, 1, 2, 3, 4, 2, 1, 2, 3, 6}) + "\n$EndElements\n";
}

std::string binary_vtk(bool with_offsets) {
  const Packer pack{.big_endian = true};
  const std::string cells =
      with_offsets
          ? "CELLS 4 10\nOFFSETS vtktypeint64\n" + pack.whole(8, {0, 2, 6, 10}) +
                "\nCONNECTIVITY vtktypeint32\n" + pack.whole(4, {0, 4, 0, 1, 2, 3, 0, 1, 2, 5})
          : "CELLS 3 13\n" + pack.whole(4, {2, 0, 4, 4, 0, 1, 2, 3, 4, 0, 1, 2, 5});
  return "# vtk DataFile Version 5.1\nt\nBINARY\nDATASET UNSTRUCTURED_GRID\nPOINTS 6 " +
         (with_offsets ? "double\n" + pack.points(8, 0, 6) : "float\n" + pack.points(4, 0, 6)) +
         "\n" + cells + "\nCELL_TYPES 3\n" + pack.whole(4, {3, 10, 10}) + "\n";
}

std::vector<std::string> text_samples() {
  return {kGmsh1, kGmsh2, kGmsh40, kGmsh41, kVtk, kVtk51, kMedit};
}

std::vector<std::string> all_samples() {
  std::vector<std::string> samples = text_samples();
  samples.insert(samples.end(),
                 {binary_gmsh2({false}), binary_gmsh2({true}), binary_gmsh41({false}, 8),
                  binary_gmsh41({true}, 4), binary_vtk(false), binary_vtk(true)});
  return samples;
}

class ReadMesh : public testing::Test {
 protected:
  ReadMesh() { fs::create_directories(folder_); }
  ~ReadMesh() override { fs::remove_all(folder_); }

  fs::path write(const std::string& name, const std::string& bytes) {
    fs::remove(folder_ / name);
    std::ofstream(folder_ / name, std::ios::binary) << bytes;
    return folder_ / name;
  }

  MeshFile read(const std::string& bytes) { return read_mesh(write("m", bytes)); }

  MeshFile read_pair(const std::string& nodes, const std::string& elements) {
    write("m.ele", elements);
    return read_mesh(write("m.node", nodes));
  }

  std::string refusal(const std::string& bytes) {
    return refusal_of([&] { read(bytes); });
  }

  std::string refusal(const std::string& nodes, const std::string& elements) {
    return refusal_of([&] { read_pair(nodes, elements); });
  }

  fs::path folder_ = fs::temp_directory_path() / fmt::format("hooke-{}", std::random_device()());
};

TEST_F(ReadMesh, GivesOneMeshFromEveryFormat) {
  for (const std::string& sample : all_samples()) {
    const MeshFile file = read(sample);
    EXPECT_EQ(file.mesh, kPair) << sample;
    EXPECT_THAT(file.warnings, IsEmpty());
  }
  EXPECT_EQ(read_pair(kNode, kEle).mesh, kPair);
  EXPECT_EQ(read_pair("6\n" + kTagged,
                      "2 10 1\n1 10 20 30 40 45 45 45 45 45 45 7\n"
                      "2 10 20 30 50 45 45 45 45 45 45 7")
                .mesh,
            kPair);
  write("M.NODE", kNode);
  EXPECT_EQ(read_mesh(write("M.ELE", kEle)).mesh, kPair);
}

TEST_F(ReadMesh, TakesAnyLineEndsAndEncoding) {
  for (const std::string& sample : text_samples()) {
    std::string wide = "\xFF\xFE";
    for (const char letter : sample) wide += {letter, '\0'};
    for (const std::string& variant :
         {with(sample, "\n", "\r\n"), with(sample, "\n", "\r"), with(sample, "\n", " \t\n"),
          "\xEF\xBB\xBF" + sample, wide}) {
      EXPECT_EQ(read(variant).mesh, kPair) << variant;
    }
  }
  for (const std::string_view end : {"\r\n", "\r"}) {
    EXPECT_THAT(refusal(with(with(kGmsh2, "5E-1", "x"), "\n", end)), HasSubstr("m:10: "));
  }
}

TEST_F(ReadMesh, TakesParametricNodes) {
  const std::string nodes = with(with(kTagged, "\n", " 0 1\n"), "9 9 9 0 1", "9 9 9 2 1 0.5 0.5");
  EXPECT_EQ(read(with(kGmsh1, kTagged, nodes)).mesh, kPair);
  EXPECT_EQ(read(with(with(kGmsh2, kTagged, nodes), "Nodes", "ParametricNodes")).mesh, kPair);
}

// An incomplete tetrahedron of order p has its corners, and p − 1 nodes on each of six edges.
TEST_F(ReadMesh, TakesTetrahedraWithNodesOnTheirEdgesAlone) {
  int order = 3;
  for (const int type : {137, 32, 33, 79, 80, 81, 82, 83}) {
    std::string element = fmt::format("2 {} 2 0 1 10 20 30 40", type);
    for (int node = 0; node < 6 * (order - 1); ++node) element += " 45";
    EXPECT_EQ(read(with(kGmsh2, "2 4 2 0 1 10 20 30 40", element)).mesh, kPair) << type;
    ++order;
  }
}

TEST_F(ReadMesh, BinaryDataMayTouchItsEndMarker) {
  const Mesh mesh = read_mesh(HOOKE_SOURCE_ROOT "/validation/tests/recorded/element-data.msh").mesh;
  EXPECT_EQ(mesh.tetrahedra.size(), 88U);
  EXPECT_NEAR(volume_of(mesh).to_double(), 6, 1e-14);
  const std::string data = "$NodeData\n" + Packer().points(8, 0, 6) + "$EndNodeData\n";
  for (const std::string& sample : {binary_gmsh2({false}), binary_gmsh41({true}, 8)})
    EXPECT_EQ(read(with(with(sample, "\n$End", "$End"), "$Elements", data + "$Elements")).mesh,
              kPair);
}

TEST_F(ReadMesh, KeepsDecimalsExact) {
  EXPECT_EQ(read(with(kGmsh2, "5E-1", "0.1000000000000000000000001")).mesh.nodes[3].z,
            Number("0.1") + Number("1e-25"));
}

TEST_F(ReadMesh, SaysWhatWasReadAndLeftOut) {
  const std::string repeated =
      with(kGmsh2, "$Elements\n3\n", "$Elements\n4\n9 4 2 7 1 20 10 30 40\n");
  // The worst has V = 1/24 and squared edges that sum to 6.1875.
  const double quality = 6 * std::sqrt(2) / 24 / std::pow(6.1875 / 6, 1.5);
  EXPECT_THAT(
      read(repeated).notes,
      ElementsAre(
          HasSubstr(fmt::format("m: Gmsh 2.2, 5 nodes, 2 tetrahedra, volume 0.125 m^3; "
                                "the worst is tetrahedron 3, of quality {:.3g}",
                                quality)),
          HasSubstr(
              "left out points, lines and faces (1); repeated tetrahedra (1); unused nodes (1)"),
          HasSubstr("2 of 2 tetrahedra are wound the other way")));
}

TEST_F(ReadMesh, WarnsOfWhatLooksWrong) {
  const auto expect_warning = [](const MeshFile& file, const char* text) {
    EXPECT_THAT(file.warnings, ElementsAre(HasSubstr(text)));
  };
  expect_warning(read(with(kGmsh2, "5E-1", "1e-9")), "m:16: tetrahedron 2 is a sliver");
  expect_warning(read(with(kGmsh2, "-.25", ".25")), "m:17: tetrahedron 3 overlaps another");
  expect_warning(read(with(kGmsh40, "\n1 6\n", "\n1 7\n")), "m:5: the header counts 7 nodes");
  expect_warning(read(with(kVtk, "3 13", "3 10")),
                 "m:12: CELLS gives its size as 10, but it is 13");
  expect_warning(read(with(kMedit, "End\n", "")), "no 'End'");
  expect_warning(read_pair(with(kNode, "6 3 1 1", "6 3 1 0"), kEle),
                 "m.node:4: there are more values");
  expect_warning(read_pair(kNode, with(kEle, "5\n", "5")), "m.ele:3: the last line has no end");
  expect_warning(read_pair(with(kNode, "6 3", "9 3") + "6 1 0 0 0 0\n7 0 1 0 0 0\n8 0 0 0 0 0\n",
                           with(kEle, "0 1 2 5", "8 6 7 5")),
                 "2 pieces");
  const std::string solid =
      with(with(kVtk, "3 13\n2 0 4", "2 10"), "CELL_TYPES 3\n3\n10\n10\n", "");
  expect_warning(read(solid), "no list of cell types");
  expect_warning(read(solid + "CELL_TYPES 10\n"), "no list of cell types");
}

TEST_F(ReadMesh, RefusesByLine) {
  for (const auto& [text, cause] : std::vector<std::pair<std::string, const char*>>{
           {with(kGmsh2, "5E-1", "0"), "m:16: tetrahedron 2 is flat"},
           {with(kGmsh2, "30 50", "30 30"), "m:17: tetrahedron 3 is flat"},
           {with(kGmsh2, "30 50", "30 51"), "m:17: tetrahedron 3 names node 51, which is missing"},
           {with(kGmsh2, "30 50", "30 -50"), "m:17: expected a node of a tetrahedron"},
           {with(kGmsh2, "30 40", "30"), "m:16: the line is too short"},
           {with(kGmsh2, "30 40", "30 40 50"), "m:16: expected the end of the line"},
           {with(kGmsh2, "45 9", "40 9"), "m:10: node 40 is listed twice"},
           {with(kGmsh2, "5E-1", "nan"), "m:10: expected a coordinate, but found 'nan'"},
           {with(kGmsh2, "5E-1", "0,5"), "write decimals with a point"},
           {with(kGmsh2, "\n6\n", "\n5\n"), "m:11: expected $EndNodes"},
           {with(kGmsh2, "2.2", "3"), "m:2: expected MSH version"},
           {with(kGmsh2, "\n3 4 4", "\n3 999 4"), "m:17: element type 999 is not known"},
           {with(kGmsh2, "\n3 4 4", "\n3 6 4"), "m:17: the mesh holds prisms"},
           {with(with(kGmsh1, "2 4 0", "2 3 0"), "3 4 0", "3 3 0"), "no tetrahedra, only faces"},
           {with(kVtk, "\n3\n10", "\n12\n10"), "m:17: the mesh holds hexahedra"},
           {with(kVtk, "\n3\n10", "\n10\n10"), "m:17: cell 0 has 2 points"},
           {with(kVtk, "TYPES 3", "TYPES 2"), "m:16: there are 2 cell types for 3 cells"},
           {with(kVtk, "2 5\n", "2 6\n"), "m:15: tetrahedron 2 names node 6"},
           {with(kVtk, "UNSTRUCTURED_GRID", "POLYDATA"), "m:4: expected UNSTRUCTURED_GRID"},
           {with(kVtk51, "0 2 6 16", "0 6 2 16"), "m:20: OFFSETS must"},
           {with(kMedit, "Hexahedra\n0", "Pyramids\n1"), "m:19: the mesh holds pyramids"},
           {with(kMedit, "Dimension\n3", "Dimension\n2"), "m:4: the mesh has 2 dimensions"},
           {with(kMedit, "1 2 3 6", "0 1 2 5"), "m:23: tetrahedron 2 names node 0"},
           {with(kMedit, "1 2 3 6", "1 2 3 6 5"), "m:23: a tetrahedron cannot have 5 nodes"},
           {"<?xml", "m:1: the XML is broken"},
           {"solid part", "m:1: the file starts with 'solid'"},
           {"", "holds no data"}}) {
    EXPECT_THAT(refusal(text), HasSubstr(cause));
  }
  EXPECT_THAT(refusal(with(kNode, "6 3", "6 2"), kEle), HasSubstr("m.node:3: the nodes have 2"));
  EXPECT_THAT(refusal(kNode, with(kEle, "2 4", "2 3")), HasSubstr("m.ele:1: the elements have 3"));
  EXPECT_THAT(refusal(kNode, with(kEle, "2 4", "1 4")), HasSubstr("m.ele:3: expected the end"));
  EXPECT_THAT(refusal_of([&] { read_mesh(write("lone.node", kNode)); }),
              HasSubstr("lone.ele: cannot be read"));
}

TEST_F(ReadMesh, QuotesAFileInTheCommandThatFillsItsSurface) {
  EXPECT_THAT(refusal_of([&] { read_mesh(write("Bob's part.STL", "solid part")); }),
              AllOf(HasSubstr("Bob's part.STL: the file is a surface"),
                    HasSubstr(R"(/Bob'\''s part-solid.stl' && tetgen -pq '/)")));
}

TEST_F(ReadMesh, RefusesBinaryDataByByte) {
  const Packer pack;
  const std::string sample = binary_gmsh2(pack);
  const std::string half = pack.whole(8, {std::bit_cast<std::uint64_t>(0.5)});
  EXPECT_THAT(refusal(with(sample, half, pack.whole(8, {std::bit_cast<std::uint64_t>(HUGE_VAL)}))),
              HasSubstr(fmt::format("m: byte {}: a coordinate is inf", sample.find(half))));
}

TEST_F(ReadMesh, NeverTakesPartOfAFileForTheWhole) {
  const auto expect_honest = [&](const auto& read_part) {
    try {
      const MeshFile file = read_part();
      EXPECT_EQ(file.mesh, kPair);
    } catch (const InputError& error) {
      EXPECT_THAT(error.what(), ContainsRegex("/m[.a-z]*:( byte )?[0-9]+: "));
    }
  };
  for (const std::string& sample : all_samples()) {
    for (std::size_t size = 0; size < sample.size(); ++size) {
      SCOPED_TRACE(sample.substr(0, size));
      expect_honest([&] { return read(sample.substr(0, size)); });
    }
  }
  for (std::size_t size = 0; size < kNode.size(); ++size) {
    expect_honest([&] { return read_pair(kNode.substr(0, size), kEle); });
    expect_honest([&] { return read_pair(kNode, kEle.substr(0, size)); });
  }
}

TEST_F(ReadMesh, TrustsNoCount) {
  const std::string huge = "1000000000000000000";
  for (const std::string& text :
       {with(kGmsh2, "\n6\n", "\n" + huge + "\n"), with(kGmsh41, "3 1 0 5", "3 1 0 " + huge),
        with(kVtk, "POINTS 6", "POINTS " + huge), with(kVtk51, "CELLS 4", "CELLS " + huge),
        with(binary_vtk(false), "CELLS 3", "CELLS " + huge),
        with(kMedit, "\n6\n", "\n" + huge + "\n")}) {
    EXPECT_THAT(refusal(text), HasSubstr("over the limit of 20,000,000"));
    EXPECT_THAT(refusal(with(text, huge, "20000000")), ContainsRegex("expected|OFFSETS"));
  }
  EXPECT_THAT(refusal(with(kNode, "6 3", huge + " 3"), kEle), HasSubstr("over the limit"));
  EXPECT_THAT(refusal(with(kNode, "6 3", "20000000 3"), kEle), HasSubstr("cut off"));
}

TEST_F(ReadMesh, LiesBesideItsSceneAndScales) {
  write("part.mesh", with(kMedit, "End\n", ""));
  const auto scene_with = [&](const std::string& keys) {
    return read_scene(write("s.toml", kBob + "[[deformable]]\nname = 'p'\ndensity = 1\n" + keys));
  };
  const Scene scene = scene_with("mesh = 'part.mesh'\nscale = 0.001");
  EXPECT_EQ(volume_of(scene.deformables[0].mesh), Number("0.125e-9"));
  EXPECT_THAT(scene.notes, Contains(HasSubstr("volume 1.25e-10 m^3")));
  EXPECT_THAT(scene.warnings, ElementsAre(HasSubstr("no 'End'")));
  EXPECT_THAT(refusal_of([&] { scene_with("mesh = 'gone.msh'"); }),
              AllOf(HasSubstr("s.toml:9: cannot read"), HasSubstr("gone.msh: No such file")));
  EXPECT_THAT(refusal_of([&] { scene_with("mesh = 'part.mesh'\nscale = 0"); }),
              HasSubstr("s.toml:10: scale must be above 0"));
  EXPECT_THAT(refusal_of([&] { scene_with("box = [1, 1, 1]\nscale = 2"); }),
              HasSubstr("s.toml:10: 'scale' goes with 'mesh'"));
}

TEST(PublicMeshes, MatchTheirPublishedFigures) {
  const fs::path folder = fs::path(HOOKE_SOURCE_ROOT) / "../shared/public/meshes";
  if (!fs::exists(folder)) GTEST_SKIP() << "the public meshes are not in " << folder;
  struct Figures {
    const char* file;
    std::size_t nodes;
    std::size_t tetrahedra;
    Number volume;
    std::size_t warnings = 0;
  };
  for (const Figures& known : {Figures{"mujoco-cube-22-ascii.msh", 14, 24, 1},
                               {"mujoco-cube-22-binary.msh", 14, 24, 1},
                               {"mujoco-cube-41-ascii.msh", 14, 24, 1},
                               {"mujoco-cube-41-binary.msh", 14, 24, 1},
                               {"chrono-beam.node", 208, 450, "0.0048"},
                               {"sfepy-beam.mesh", 32, 42, "0.007"},
                               {"sfepy-cylinder.vtk", 354, 1348, "1.22460187e-4"},
                               {"mfem-beam.vtk", 36, 48, 8},
                               {"bullet-torus.vtk", 1036, 4436, "0.568944883"},
                               {"bullet-single.vtk", 4, 1, "1/6", 1},
                               {"bullet-beam.vtk", 28, 48, 2, 2},
                               {"chrono-wheel.inp", 3548, 11171, "0.221834767"}}) {
    SCOPED_TRACE(known.file);
    const MeshFile file = read_mesh(folder / known.file);
    EXPECT_EQ(file.mesh.nodes.size(), known.nodes);
    EXPECT_EQ(file.mesh.tetrahedra.size(), known.tetrahedra);
    EXPECT_LE(abs(volume_of(file.mesh) / known.volume - 1), Number("5e-9"));  // given to 9 digits
    EXPECT_EQ(file.warnings.size(), known.warnings);
  }
  EXPECT_THAT(refusal_of([&] { read_mesh(folder / "sfepy-hexahedra.mesh"); }),
              HasSubstr("holds hexahedra"));
}

}  // namespace
}  // namespace validation
