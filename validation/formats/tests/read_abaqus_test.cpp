#include "mesh_samples.hpp"

namespace validation {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

const std::string kDeck = R"(*Heading
 a title, with commas,
** *NODE
*Node, nset=all
10, 0., 0, 0
20, 1., , 0
30, 0, 1, 0,

40, 0, 0, 5.D-1
45, 9, 9, 9
50, 0, 0, -.25
*element, TYPE = T3D2
1, 10, 45
*ELEMENT, ELSET=a,
 type=C3D4H
2, 10, 20, 30, 40
*Element, type=c3d10m,
3, 10, 20, 30, 50, 45, 45,
** between the lines of one element
45, 45, 45, 45
*NODE OUTPUT
U, RF
)";

std::string assembly_of(const std::string& instances) {
  return "*Part, name=\"My part\"\n" + kDeck + "*End Part\n*Assembly, name=A\n" + instances +
         "*End Assembly\n";
}

std::string instance(const std::string& lines) {
  return "*Instance, name=I, part=\"my part\"\n" + lines + "*End Instance\n";
}

TEST(ReadAbaqus, TakesAnyCaseCommentsAndContinuedLines) {
  for (const std::string& deck : {kDeck, with(kDeck, "\n", "\r\n"), with(kDeck, "\n", " \t\r"),
                                  assembly_of(""), assembly_of(instance(""))}) {
    const MeshFile file = mesh_in(deck);
    EXPECT_EQ(file.mesh, kPair) << deck;
    EXPECT_THAT(file.warnings, testing::IsEmpty());
    EXPECT_THAT(file.notes[1], HasSubstr("faces (1); higher-order and unused nodes (1)"));
  }
}

TEST(ReadAbaqus, TranslatesAnInstanceAndThenRotatesIt) {
  const MeshFile file =
      mesh_in(assembly_of(instance("") + instance("5, 0, 0\n1, 0, 0, 1, 0, 3, 90.\n") +
                          instance("0, 0, 9\n0, 0, 0, 1, 1, 1, 120\n")));
  EXPECT_EQ(file.mesh.tetrahedra[3], (Tetrahedron{5, 6, 7, 9}));
  EXPECT_EQ(file.mesh.nodes[6], (Vector{1, 5, 0}));
  const Vector gap = file.mesh.nodes[11] - Vector{9, 1, 0};
  EXPECT_LT(dot(gap, gap), Number("1e-80"));
  EXPECT_THAT(file.warnings, ElementsAre(HasSubstr("3 pieces")));
}

TEST(ReadAbaqus, TakesAnInstanceThatWasMeshedOnItsOwn) {
  const std::string deck =
      "*Part, name=\"My part\"\n*End Part\n*Assembly\n" + instance("0, 0, 1\n" + kDeck);
  EXPECT_EQ(mesh_in(deck + "*End Assembly").mesh.nodes[3], (Vector{0, 0, "1.5"}));
  EXPECT_THAT(refusal_of_mesh(deck), HasSubstr("cut off: expected *END ASSEMBLY"));
}

TEST(ReadAbaqus, RefusesByLine) {
  for (const auto& [deck, cause] : std::vector<std::pair<std::string, const char*>>{
           {with(kDeck, "5.D-1", "0,5"), "m:9: expected a node's number and three coordinates"},
           {with(kDeck, "5.D-1", "x"), "m:9: expected a coordinate, but found 'x'"},
           {with(kDeck, "30, 40", "30"), "m:16: expected an element's number and 4 nodes"},
           {with(kDeck, "45, 45, 45, 45\n", ""), "m:18: expected an element's number and 10"},
           {with(kDeck, "C3D4H", "C3D8R"), "m:16: the mesh holds hexahedra"},
           {with(kDeck, "C3D4H", "C3D15"), "m:16: the mesh holds prisms"},
           {with(with(kDeck, "C3D4H", "S4"), "c3d10m", "S9R5"), "only faces, lines or points"},
           {with(kDeck, ", TYPE = T3D2", ""), "m:12: *ELEMENT has no TYPE"},
           {kDeck + "*include, input=more.inp", "m:23: other files are not followed"},
           {with(kDeck, "nset=all", "input=n.txt"), "m:4: other files are not followed"},
           {with(kDeck, "nset=all", "system=C"), "m:4: only rectangular"},
           {"*SYSTEM\n1, 0, 0\n" + kDeck, "m:2: *SYSTEM is not read"},
           {kDeck + "*NGEN\n1, 9", "m:23: *NGEN is not read"},
           {with(assembly_of(instance("")), "30, 40", "30, 41"),
            "m:17: tetrahedron 2 names node 41,"},
           {assembly_of("*Instance, part=other\n"), "m:26: no earlier *PART is called 'OTHER'"},
           {assembly_of(instance("0,0,0\n1,1,1,1,1,1,5\n")), "m:28: the two points"},
           {"*PART, NAME=a\n*PART, NAME=b\n", "m:2: expected *END PART"}}) {
    EXPECT_THAT(refusal_of_mesh(deck), HasSubstr(cause));
  }
  EXPECT_THAT(mesh_in(kDeck.substr(0, kDeck.find("\n*NODE OUTPUT"))).warnings,
              ElementsAre(HasSubstr("m:20: the last line has no end")));
}

}  // namespace
}  // namespace validation
