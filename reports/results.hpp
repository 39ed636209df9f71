#pragma once

// The Results value: all that a report may say. docs/reference/reports.md describes its file.

#include <array>
#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace reports {

enum class Status { pass, fail, unsupported, info };

enum class Verdict { pass, warn, fail };

/// Which of a simulated number's errors a check measures.
enum class Kind {
  rounding,        ///< the solver against the same scheme in finer arithmetic
  discretisation,  ///< the scheme against the force law
  model,           ///< the force law against a continuum
  behaviour,       ///< a rule that holds or does not
  timing,          ///< time on a clock, which differs from run to run and so never gates
};

/// Figures are decimal text, so that none is rounded on its way to a file. Empty means none.
struct Check {
  std::string id;  ///< family/case/claim
  Status status = Status::fail;
  Kind kind = Kind::behaviour;
  std::string claim;     ///< one sentence
  std::string measured;  ///< an error: never negative, larger is worse; "inf" if not a number
  std::string bound;
  std::string unit;
  std::string basis;   ///< where the bound comes from, or why the check is unsupported
  std::string value;   ///< the signed figure behind `measured`, such as an observed order
  std::string detail;  ///< the worst sample, or what was expected
};

enum class Marker {
  line,    ///< the points are joined
  points,  ///< each is a dot of its own
  dashes,  ///< a guide: what theory expects, or a bound
};

struct Series {
  std::string label;
  std::vector<std::array<double, 2>> points;
  Marker marker = Marker::line;
};

struct Plot {
  std::string title;
  std::string x_label;  ///< with its unit
  std::string y_label;
  bool log_x = false;
  bool log_y = false;
  std::vector<Series> series;
};

/// A figure that describes a scene, and is neither good nor bad.
struct Fact {
  std::string subject;
  std::string name;
  std::string value;
  std::string unit;
};

/// Text in columns. A row may be shorter or longer than the heads.
struct Table {
  std::string title;
  std::vector<std::string> heads;
  std::vector<std::vector<std::string>> rows;
};

/// A solid, projected on a page of kWidth by kHeight with y downwards.
struct Picture {
  static constexpr int kWidth = 800;
  static constexpr int kHeight = 500;
  static constexpr int kShades = 8;
  /// x and y of three corners, then a shade from 0, the darkest.
  using Facet = std::array<int, 7>;

  std::string title;
  std::vector<Facet> facets;  ///< the farthest first
  std::vector<Facet> shadow;  ///< another shape, drawn flat behind them
  std::string shadow_label;
  int scale_length = 0;  ///< of a bar, on the page
  std::string scale_label;
};

/// How many significant bits a case's numbers used, and which numbers those were.
struct Headroom {
  int available = 0;
  int most = 0;
  int fewest = 0;
  std::string most_in;
  std::string fewest_in;
};

/// Short hashes of one run along its way, which say where another run parts from it.
struct FrameHashes {
  std::vector<std::string> parts;  ///< as `body 'mass': velocity`
  std::vector<std::string> marks;  ///< a frame's number, a colon, and equal digits for each part
};

struct Replay;

struct Case {
  std::string id;  ///< family/case
  std::string claim;
  std::string scene;       ///< its first scene as TOML, unless that is long
  std::string scene_hash;  ///< of all its scenes
  std::string state_hash;  ///< of the final states of all its runs
  std::vector<Fact> facts;
  std::vector<std::string> notes;
  std::vector<std::string> warnings;
  std::vector<Plot> plots;
  std::vector<Table> tables;
  std::string source;  ///< where the right answer comes from
  std::string rerun;   ///< the command that runs this case alone
  std::vector<Picture> pictures;
  std::optional<Headroom> headroom;
  std::optional<FrameHashes> frame_hashes;  ///< of its first run
  /// Why the case is no pass although its checks hold: what was not judged, or is too far off. Any
  /// entry makes the verdict WARN.
  std::vector<std::string> caveats;
  std::vector<std::string> answer;  ///< for a user's scene, what follows the caveats, in sentences
  double seconds = 0;               ///< on a clock, so only junit.xml has it
  /// Large, and of no use to a program, so only report.html has it. See replay.hpp.
  std::shared_ptr<const Replay> replay;
};

struct Provenance {
  std::string version;
  std::string commit;
  std::string compiler;
  std::string processor;
  std::string command;
  std::string solver;
  bool thorough = false;
  std::string path;  ///< the library's instructions; empty if this command ran no solver
  unsigned solver_revision = 1;  ///< which is that of a file that does not say
};

/// A behaviour that the manual promises.
struct Promise {
  std::string text;
  std::string page;  ///< of the manual
  std::vector<std::string> globs;
  std::vector<std::string> checks;  ///< the ids, among these results, that the globs select
};

/// The first two fail the gate. `changed` is any other difference, down to one bit.
enum class Shift { worse, vanished, better, appeared, changed };

struct Change {
  std::string id;  ///< of a check or a case
  Shift shift = Shift::changed;
  std::string before;
  std::string after;
  std::string unit;
  std::string note;
};

/// Results against an earlier set.
struct Comparison {
  std::string baseline;  ///< its file
  double slack = 0;
  std::size_t compared = 0;  ///< checks that both have
  std::vector<std::string> notes;
  std::vector<Change> changes;  ///< in the order of Shift

  [[nodiscard]] std::size_t count(Shift shift) const;
  [[nodiscard]] bool holds() const { return count(Shift::worse) + count(Shift::vanished) == 0; }
};

enum class CauseKind {
  bug,
  approximation,  ///< which the engine documents, so that it only warns
  unexplained,    ///< no known cause fits
};

/// Why checks of an engine's conformance are off.
struct Cause {
  std::string id;  ///< stable, as `hidden-drag`; empty if it is unexplained
  CauseKind kind = CauseKind::unexplained;
  std::string sentence;                  ///< with its figure
  std::string found_in;                  ///< a case, which a filter may have left out
  std::vector<std::string> checks;       ///< those that it fits
  std::vector<std::string> may_explain;  ///< later checks, which name nothing of their own
};

struct Results {
  Provenance made;
  std::vector<Check> checks;
  std::vector<Case> cases;
  std::vector<Promise> promises;
  std::optional<Comparison> gate;
  std::vector<Cause> causes;
};

struct Tally {
  std::size_t passed = 0;
  std::size_t failed = 0;
  std::size_t unsupported = 0;
  std::size_t info = 0;

  void add(const Check& check);
  /// Nothing failed, and something was measured.
  [[nodiscard]] bool holds() const { return failed == 0 && passed + info > 0; }
};

Tally tally(std::span<const Check> checks);

/// As results.json spells them, in the order of the values.
std::span<const std::string_view> names_like(Status);
std::span<const std::string_view> names_like(Verdict);
std::span<const std::string_view> names_like(Kind);
std::span<const std::string_view> names_like(Marker);
std::span<const std::string_view> names_like(Shift);
std::span<const std::string_view> names_like(CauseKind);

template <class Enum>
requires requires(Enum value) { names_like(value); }
std::string_view name_of(Enum value) { return names_like(value)[static_cast<std::size_t>(value)]; }

/// The `family` and the `family/case` of an id.
std::string_view family_of(std::string_view id);
std::string_view case_of(const Check& check);

}  // namespace reports
