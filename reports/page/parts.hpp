#pragma once

// The pieces that pages are built from. Each takes plain text and returns HTML.

#include <string>
#include <string_view>
#include <vector>

#include "results.hpp"

namespace reports::page {

/// A whole page, with its styles, round `body_html`.
std::string document(std::string_view title, const std::string& body_html);

/// The texts of this folder's files. The stylesheet includes the plots' styles.
std::string_view stylesheet();
std::string_view plot_styles();
std::string_view replay_styles();
std::string_view player_script();
std::string_view search_script();

/// The `id` attribute for a check, a case or a family; and a link to it.
std::string anchor(std::string_view id);
std::string link(std::string_view id);

std::string badge(Status look, std::string_view word);
std::string badge(const Tally& count);

/// A `<dt>` and its `<dd>`; nothing if `html` is empty.
std::string term(std::string_view name, const std::string& html);
/// Nothing if the text is empty.
std::string code(std::string_view text);

/// Each shows the first `most`, and says how many more there are.
std::string table(const Table& table, std::size_t most);
std::string list(const std::vector<std::string>& items, std::string_view style, std::size_t most);
std::string left_out(std::size_t count, std::size_t most);

}  // namespace reports::page
