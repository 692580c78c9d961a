// Writing a whole file, so that a failure loses nothing.
#pragma once

#include <filesystem>
#include <span>
#include <string_view>

namespace tadpole::core {

/// Makes the parts, one after another, the contents of whatever opening `path` for writing would reach: a new file, an
/// old one, the target of a link, a pipe or a device. Throws std::system_error.
void writeFile(const std::filesystem::path& path, std::span<const std::string_view> parts);

}  // namespace tadpole::core
