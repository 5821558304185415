#include "core/value/log_preview.h"

#include "core/value/text.h"

#include <algorithm>

namespace nightjar::value {

Result<LogPreview> previewLog(const std::filesystem::path& path, const ProjectSettings& settings) {
    constexpr std::size_t kRows = 30;
    constexpr std::size_t kLongestLine = 400;
    LogFile file(path, settings.value.encoding);
    auto layout = recogniseLayout(file.head(), settings);
    if (file.fault()) return tl::unexpected(*file.fault());
    if (!layout) return tl::unexpected(layout.error());

    LogPreview preview{.layout = std::move(*layout)};
    if (preview.layout.header.empty()) {
        for (std::string_view line; preview.rows.size() < kRows && file.nextLine(line);) {
            preview.rows.push_back({std::string(trimmed(line.substr(0, kLongestLine)))});
        }
        return preview;
    }
    const auto read = readRows(file, preview.layout, [&](const Row& row) {
        std::ranges::transform(row.cells, std::back_inserter(preview.rows.emplace_back()), excerpt);
        return preview.rows.size() < kRows;
    });
    return read.map([&] { return preview; });
}

}  // namespace nightjar::value
