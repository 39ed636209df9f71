#pragma once

#include <filesystem>
#include <vector>

#include "output_file.hpp"
#include "results.hpp"

namespace reports {

/// Writes results.json, report.html, junit.xml and summary.md, and any `others` beside them, making
/// the folder if need be. Either all of them replace an older report, or none. @throws OutputError
void write_reports(const Results& results, const std::filesystem::path& folder,
                   std::vector<FileText> others = {});

}  // namespace reports
