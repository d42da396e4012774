#include "device/host_memory.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <limits>
#include <optional>
#include <string>
#include <string_view>

namespace amr::detail {
namespace {

constexpr std::size_t unlimited = std::numeric_limits<std::size_t>::max();

/// The number after the word `key`.
std::optional<std::size_t> read_entry(const std::filesystem::path& path, std::string_view key) {
  std::ifstream file(path);
  std::size_t value = 0;
  for (std::string word; file >> word;)
    if (word == key && file >> value) return value;
  return std::nullopt;
}

/// The room under the limits that a container or a batch system sets, by version 2 of control groups.
std::size_t control_group_room() {
  std::size_t room = unlimited;
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    if (!line.starts_with("0::/")) continue;
    for (std::filesystem::path group = line.substr(4);; group = group.parent_path()) {
      const std::filesystem::path folder = "/sys/fs/cgroup" / group;
      if (std::size_t limit = 0; std::ifstream(folder / "memory.max") >> limit)
        room = std::min(room, limit - std::min(limit, read_entry(folder / "memory.stat", "anon").value_or(0)));
      if (group.empty()) break;
    }
  }
  return room;
}

}  // namespace

std::size_t available_host_bytes() {
  const auto kibibytes = read_entry("/proc/meminfo", "MemAvailable:");
  return std::min(kibibytes ? *kibibytes * 1024 : unlimited, control_group_room());
}

}  // namespace amr::detail
