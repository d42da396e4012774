#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "description.hpp"

namespace amrcc {

/// What the command line asks for.
struct Request {
  std::filesystem::path kernel_file;
  std::filesystem::path output_folder;
  std::filesystem::path depfile;  ///< none if empty
  std::vector<std::string> flags{};
  std::set<std::string> back_ends{};  ///< the names of those that have an option
  std::optional<std::string> dump{};  ///< the name of a pass
  bool prints_report = false;
  bool writes_files = true;
  bool checked = false;
  bool for_python = false;
  EdgeSet fast_edges = all_edges;

  /// The generated file whose name ends in `suffix`.
  [[nodiscard]] std::filesystem::path output(const char* suffix) const {
    return (std::filesystem::absolute(output_folder) / kernel_file.stem()).lexically_normal() += suffix;
  }
  [[nodiscard]] std::filesystem::path header() const { return output(".amr.hpp"); }
};

}  // namespace amrcc
