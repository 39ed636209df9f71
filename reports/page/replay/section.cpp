#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "escape.hpp"
#include "page/figures.hpp"
#include "page/parts.hpp"
#include "page/replay/film.hpp"
#include "page/sections.hpp"
#include "wording.hpp"

namespace reports::page {
namespace {

constexpr std::size_t kRemarkBytes = 500;
constexpr std::size_t kStills = 4;

/// A name that may run from right to left must not take the words round it along.
std::string isolated(std::string_view name) {
  return "<bdi>" + markup_text(one_line(name)) + "</bdi>";
}

std::string factor_text(double factor) {
  return factor < 1e5 ? fmt::format("× {:.0f}", factor)
                      : fmt::format("× 1e{:.0f}", std::log10(factor));
}

bool ends_early(const Series& series, double end) {
  return series.points.empty() || series.points.back()[0] < 0.98 * end;
}

/// One replay's part of the page. With scripts it is a player; without, and on paper, stills.
class Showing {
 public:
  Showing(const Case& entry, std::size_t moments)
      : entry_(entry), replay_(*entry.replay), film_(film::film_of(replay_, moments)) {}

  [[nodiscard]] std::size_t moments() const { return film_.times.size(); }

  [[nodiscard]] std::string html(std::size_t stills) const {
    std::string stages;
    std::string strips;
    std::string told;
    for (std::size_t run = 0; run < replay_.runs.size(); ++run) {
      stages += stage(run);
      strips += strip(run, stills);
      told += is_comparison()
                  ? fmt::format("<dt>{}<dd>{}", isolated(replay_.runs[run].name), remarks(run))
                  : remarks(run);
    }
    // The cursor must stay on the axis after the last error that is known.
    const double end = number(film_.times.back());
    Plot plot = replay_.errors;
    const bool has_plot = !plot.series.empty();
    const auto first = std::ranges::find_if_not(plot.series, is_gap);
    if (has_plot && ends_early(*first, end)) first->points.push_back({end, NAN});
    return fmt::format(
        "<div class=\"replay{}\" role=group aria-label=\"Replay of {}\"><h3>{}</h3>{}"
        "<div class=stages>{}</div><div class=strips>{}</div>{}{}<div class=timeline>{}</div>{}"
        "<p class=\"quiet about\">{}</p>"
        "<script type=application/json>{{\"cursor\":[{}],{}}}</script></div>\n",
        is_comparison() ? " several" : "", markup_text(one_line(entry_.id)), link(entry_.id),
        is_comparison() ? "" : "<p class=remarks>" + told + "</p>", stages, strips, legend(),
        controls(), has_plot ? figure(plot) : "",
        is_comparison() ? "<dl class=remarks>" + told + "</dl>" : "", about(),
        fmt::join(box_in(plot, 0, end), ","), film::to_json_members(film_));
  }

 private:
  [[nodiscard]] bool is_comparison() const { return page::is_comparison(entry_); }

  static std::string picture(const std::string& label, const std::string& svg) {
    return fmt::format(R"(<svg viewBox="{} {} {} {}" role=img aria-label="{}">{}</svg>)",
                       -film::kWidth / 2, -film::kHeight / 2, film::kWidth, film::kHeight,
                       markup_text(one_line(label)), svg);
  }

  [[nodiscard]] std::string subject_of(std::size_t run) const {
    const std::string& name = replay_.runs[run].name;
    return replay_.ghost.empty() ? name : fmt::format("{} over {}", name, replay_.ghost_name);
  }

  [[nodiscard]] std::string title(std::size_t run) const {
    const Replay::Run& own = replay_.runs[run];
    return (is_comparison() ? "" : "Solver: ") + isolated(own.name) +
           (own.outcome.empty() ? "" : " " + badge(Status::fail, own.outcome));
  }

  [[nodiscard]] std::string remarks(std::size_t run) const {
    const film::Reel& reel = film_.runs[run];
    const Replay::Run& own = replay_.runs[run];
    std::string text = own.outcome.empty() ? own.worst : own.reason;
    if (const std::optional<std::size_t> outside = film::first_outside(film_, reel))
      text += fmt::format(" Part of it is out of the picture by t = {} s.",
                          film_.times[reel.frames[*outside]]);
    if (reel.magnification > 1 && !is_comparison())
      text += " At this scale the run and the ghost look alike.";
    return markup_text(one_line(text));
  }

  [[nodiscard]] std::string worst_button(std::size_t run) const {
    const std::optional<std::size_t>& worst = film_.runs[run].worst;
    if (!worst) return "";
    return fmt::format(
        "<button type=button data-frame={} aria-label=\"Worst moment of {}\">Worst moment</button>",
        *worst, markup_text(one_line(replay_.runs[run].name)));
  }

  [[nodiscard]] std::string stage(std::size_t run) const {
    const film::Reel& reel = film_.runs[run];
    const std::string magnified =
        reel.magnification > 1 ? fmt::format(" <b class=\"unsupported magnified\">error {}</b>",
                                             factor_text(reel.magnification))
                               : "";
    return fmt::format(
        "<figure class=stage><figcaption>{}{}</figcaption><div>{}<span class=state>{}</span></div>"
        "<p class=now><span class=off hidden>{}<span></span> m off</span>{}</p></figure>",
        title(run), magnified, picture(subject_of(run), ""),
        reel.poses.empty() ? "It gave no frame." : "",
        is_comparison() ? "" : isolated(replay_.runs[run].subject) + " is ",
        is_comparison() ? worst_button(run) : "");
  }

  [[nodiscard]] std::string strip(std::size_t run, std::size_t stills) const {
    const film::Reel& reel = film_.runs[run];
    std::string html;
    const auto add = [&](std::size_t index, bool magnified) {
      std::string caption = fmt::format("t = {} s", film_.times[reel.frames[index]]);
      if (!reel.errors[index].empty()) caption += fmt::format(", {} m off", reel.errors[index]);
      if (reel.frames[index] == reel.worst) caption += " (worst)";
      if (magnified) caption += ", error " + factor_text(reel.magnification);
      html += fmt::format(
          "<figure>{}<figcaption>{}</figcaption></figure>",
          picture(subject_of(run) + " at " + caption, film::still(film_, reel, index, magnified)),
          caption);
    };
    // The worst moment takes the place of the nearest of some that are evenly spaced.
    const std::size_t last = reel.frames.size() - 1;
    const auto worst = static_cast<std::size_t>(
        std::find(reel.frames.begin(), reel.frames.end(), reel.worst) - reel.frames.begin());
    std::set<std::size_t> chosen;
    for (std::size_t i = 0; i < stills && !reel.frames.empty(); ++i) {
      const std::size_t gaps = stills - 1;
      const bool gives_way =
          reel.worst && (worst * gaps + last / 2) / std::max<std::size_t>(last, 1) == i;
      chosen.insert(gives_way ? worst : gaps == 0 ? last : last * i / gaps);
    }
    for (const std::size_t index : chosen) add(index, false);
    if (reel.worst && reel.magnification > 1) add(worst, true);
    const std::string head = is_comparison() ? "<h4>" + title(run) + "</h4>" : "";
    return fmt::format("<div class=strip>{}<div>{}</div></div>", head, html);
  }

  [[nodiscard]] std::string legend() const {
    std::string html = "<p class=\"legend parts\"><span class=run>the run</span>";
    if (!replay_.marked_name.empty())
      html += "<span class=marked>" + isolated(replay_.marked_name) + "</span>";
    if (!replay_.ghost.empty())
      html += "<span class=ghost>" + markup_text(replay_.ghost_name) + "</span>";
    return html + fmt::format(
                      "<em>The picture is <var class=zoomed></var><var class=whole>{:.3g}</var> m "
                      "wide.</em></p>",
                      film_.width);
  }

  /// The one that gets farthest off. One that stopped is soon out of the picture, and comes last.
  [[nodiscard]] std::size_t worst_run() const {
    const auto rank = [](const Replay::Run& run) {
      double error = -1;
      for (const Replay::Moment& moment : run.moments)
        error = std::max(error, moment.error.value_or(0));
      return std::pair(run.outcome.empty(), error);
    };
    return static_cast<std::size_t>(std::ranges::max_element(replay_.runs, {}, rank) -
                                    replay_.runs.begin());
  }

  /// The worst moment; but of a blow-up, the last that can be seen.
  [[nodiscard]] std::size_t opening_frame() const {
    const std::size_t run = worst_run();
    const film::Reel& reel = film_.runs[run];
    const std::size_t outside = film::first_outside(film_, reel).value_or(0);
    return outside > 0 && !replay_.runs[run].outcome.empty() ? reel.frames[outside - 1]
                                                             : reel.worst.value_or(0);
  }

  [[nodiscard]] std::string controls() const {
    const auto slider = [](const char* label, const char* name, int least, int most, int value) {
      return fmt::format("<label>{} <input type=range name={} min={} max={} value={}></label>",
                         label, name, least, most, value);
    };
    const bool can_magnify = std::ranges::any_of(
        film_.runs, [](const film::Reel& reel) { return reel.magnification > 1; });
    return fmt::format(
        "<form class=controls autocomplete=off><div><button type=button name=play>Play</button>{}"
        "<input type=range name=time aria-label=Time max={} value={}><output name=clock></output>"
        "</div><div><label>Speed <select name=speed></select></label>{}{}{}{}"
        "<button type=button name=home>Reset view</button></div></form>",
        is_comparison() ? "" : worst_button(0), moments() - 1, opening_frame(),
        slider("Turn", "turn", -180, 180, film_.turn), slider("Tilt", "tilt", -90, 90, film_.tilt),
        slider("Zoom", "zoom", -8, 16, 0),
        can_magnify ? "<label><input type=checkbox name=magnify> Magnify the error</label>" : "");
  }

  [[nodiscard]] std::string about() const {
    std::string text = fmt::format("{}", fmt::join(replay_.notes, " "));
    if (moments() - 1 < film_.frames) {
      text += fmt::format(
          " The replay shows {} of the {} frames, so fast motion may look slower than it is.",
          moments() - 1, film_.frames);
    }
    return markup_text(one_line(text));
  }

  const Case& entry_;
  const Replay& replay_;
  film::Film film_;
};

/// Roughly, in bytes: a still of every run, and a moment of every motion.
struct ReplayCost {
  std::size_t still = 0;
  std::size_t moment = 0;

  explicit ReplayCost(const Replay& replay) {
    std::size_t points = 0;
    for (const Replay::Run& run : replay.runs)
      points = std::max(points, run.moments.empty() ? 0 : run.moments[0].points.size());
    moment = (12 * points + 20) * (replay.runs.size() + 1);
    for (const Replay::Shape& shape : replay.shapes) {
      // Half of a solid's faces are hidden, and what is round takes two strokes.
      const bool is_round = shape.look == Replay::Look::ball || shape.look == Replay::Look::mass ||
                            shape.look == Replay::Look::joint;
      still += (shape.look == Replay::Look::wire   ? 380
                : shape.points.size() > 2          ? 60
                : is_round                         ? 260
                : shape.look == Replay::Look::coil ? 400
                                                   : 140) *
               replay.runs.size();
    }
  }
  [[nodiscard]] std::size_t least() const {
    return still * 3 / 2 + 2 * Replay::kFewestMoments * moment;
  }
};

/// Stills may take half of the bytes, and moments have the rest. Empty if it cannot be made to fit.
std::string replay_within(const Case& entry, const ReplayCost& cost, std::size_t bytes) {
  const std::size_t stills = std::clamp<std::size_t>(bytes / 2 / (cost.still + 1), 1, kStills);
  for (std::size_t moments = (bytes - stills * cost.still) / cost.moment;
       moments >= Replay::kFewestMoments;) {
    const Showing showing(entry, moments);
    std::string html = showing.html(stills);
    if (html.size() <= bytes) return html;
    moments = std::min(moments, showing.moments()) / 2;
  }
  return "";
}

}  // namespace

std::string replay_section(const Results& results, std::size_t bytes) {
  ChecksByCase checks = checks_by_case(results);
  std::vector<const Case*> cases;
  for (const Case& entry : results.cases) {
    if (entry.replay) cases.push_back(&entry);
  }
  if (cases.empty()) return "";
  std::ranges::stable_sort(cases, std::greater(), [&](const Case* entry) {
    return verdict_of(*entry, checks[entry->id]);
  });

  const std::string player = fmt::format("<style>{}</style><script type=module>{}</script>",
                                         replay_styles(), player_script());
  bytes -= std::min(bytes, player.size() + kRemarkBytes);
  std::string html;
  std::size_t shown = 0;
  for (std::size_t i = 0; i < cases.size() && shown < Replay::kMostOnAPage; ++i) {
    const std::size_t left = bytes - html.size();
    const ReplayCost cost(*cases[i]->replay);
    if (cases[i]->replay->runs.empty() || cost.least() > left) continue;
    // A large scene needs more than an even share to be worth showing.
    const std::size_t share = std::max({left / (cases.size() - i), bytes / 4, cost.least()});
    const std::string replay = replay_within(*cases[i], cost, std::min(left, share));
    shown += replay.empty() ? 0 : 1;
    html += replay;
  }
  if (shown < cases.size()) {
    html += fmt::format(
        "<p class=quiet>To keep this page small, {} left out; run a scene alone to see its "
        "own.</p>",
        counted(cases.size() - shown, "replay") + (cases.size() - shown == 1 ? " is" : " are"));
  }
  return fmt::format("<section id=_replay>{}<h2>Replay</h2>\n{}</section>\n",
                     shown > 0 ? player : "", html);
}

}  // namespace reports::page
