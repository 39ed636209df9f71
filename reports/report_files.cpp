#include "report_files.hpp"

#include "html.hpp"
#include "json.hpp"
#include "junit.hpp"
#include "markdown.hpp"

namespace reports {

void write_reports(const Results& results, const std::filesystem::path& folder,
                   std::vector<FileText> others) {
  std::vector<FileText> files{{"results.json", to_json(results)},
                              {"report.html", to_html(results)},
                              {"junit.xml", to_junit(results)},
                              {"summary.md", to_markdown(results)}};
  for (FileText& file : others) files.push_back(std::move(file));
  for (FileText& file : files) file.path = folder / file.path;
  prepare_folder(folder);
  write_together(files);
}

}  // namespace reports
