#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "description.hpp"

namespace amrcc {

struct Request {
  std::filesystem::path kernel_file;
  std::filesystem::path output_folder;
  std::filesystem::path depfile;  ///< none if empty
  std::vector<std::string> flags;
  bool prints_report = false;
  bool writes_files = true;
  bool cuda = false;
  bool checked = false;
  EdgeSet fast_edges = all_edges;
};

/// Parses, analyses and emits. Returns false after printing diagnostics, and throws if a file cannot be written. In
/// both cases no output is left half written.
bool compile(const Request& request);

/// Throws for a number that is no edge of a block.
EdgeSet edge_set(const std::vector<int>& edges);

/// The include paths and definitions among the flags in a file, which has one to a line.
std::vector<std::string> read_preprocessor_flags(const std::filesystem::path& path);

}  // namespace amrcc
