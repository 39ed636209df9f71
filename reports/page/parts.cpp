#include "page/parts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "escape.hpp"

namespace reports::page {
namespace {

std::string row(const std::vector<std::string>& cells, std::string_view tag) {
  std::string html = "<tr>";
  for (const std::string& cell : cells) html += fmt::format("<{}>{}", tag, markup_text(cell));
  return html;
}

}  // namespace

std::string document(std::string_view title, const std::string& body_html) {
  return fmt::format(
      "<!doctype html>\n<html lang=en>\n<meta charset=utf-8>\n"
      "<meta name=viewport content=\"width=device-width,initial-scale=1\">\n"
      "<meta http-equiv=Content-Security-Policy content=\"default-src 'none'; style-src "
      "'unsafe-inline'; script-src 'unsafe-inline'\">\n"
      "<title>{}</title>\n<style>{}</style>\n<body><main>\n{}</main></body></html>\n",
      markup_text(title), stylesheet(), body_html);
}

std::string anchor(std::string_view id) {
  std::string name;
  for (const char c : as_utf8(id)) {
    const bool is_plain =
        std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '-' || c == '/' || c == '.';
    name += is_plain ? std::string(1, c) : fmt::format("_{:02x}", c & 0xFF);
  }
  return name;
}

std::string link(std::string_view id) {
  return fmt::format("<a href=\"#{}\">{}</a>", anchor(id), markup_text(one_line(id)));
}

std::string badge(Status look, std::string_view word) {
  return fmt::format("<b class={}>{}</b>", name_of(look), markup_text(word));
}

std::string badge(const Tally& count) {
  if (count.failed > 0) return badge(Status::fail, fmt::format("{} failed", count.failed));
  if (count.passed > 0) return badge(Status::pass, fmt::format("{} passed", count.passed));
  return count.info > 0 ? badge(Status::info, "measured") : badge(Status::unsupported, "n/a");
}

std::string term(std::string_view name, const std::string& html) {
  return html.empty() ? "" : fmt::format("<dt>{}<dd>{}", markup_text(name), html);
}

std::string code(std::string_view text) {
  return text.empty() ? "" : "<code>" + markup_text(text) + "</code>";
}

std::string table(const Table& table, std::size_t most) {
  if (table.rows.empty()) return "";
  std::string html = table.title.empty() ? "" : "<h4>" + markup_text(table.title) + "</h4>";
  html += "<div class=scroll><table class=data>";
  if (!table.heads.empty()) html += "<thead>" + row(table.heads, "th") + "</thead>";
  for (std::size_t i = 0; i < std::min(most, table.rows.size()); ++i)
    html += row(table.rows[i], "td");
  return html + "</table></div>\n" + left_out(table.rows.size(), most);
}

std::string list(const std::vector<std::string>& items, std::string_view style, std::size_t most) {
  if (items.empty()) return "";
  std::string html = fmt::format("<ul class={}>", style);
  for (std::size_t i = 0; i < std::min(most, items.size()); ++i)
    html += "<li>" + markup_text(items[i]);
  return html + "</ul>\n" + left_out(items.size(), most);
}

std::string left_out(std::size_t count, std::size_t most) {
  return count <= most ? ""
                       : fmt::format("<p class=quiet>{} more in results.json.</p>\n", count - most);
}

}  // namespace reports::page
