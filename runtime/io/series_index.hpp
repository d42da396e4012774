// The JSON file from which ParaView reads a time series. The JSON library stays behind this header.
#pragma once

#include <string>
#include <vector>

namespace amr::detail {

struct IndexEntry {
  bool operator==(const IndexEntry&) const = default;

  std::string name;  ///< of a file in the index's folder
  double time;
};

/// JSON holds only UTF-8.
bool can_be_indexed(const std::string& name);

/// Requires that the names can be indexed.
std::string index_text(const std::vector<IndexEntry>& entries);

/// Text that is not an index has no entries.
std::vector<IndexEntry> index_entries(const std::string& json);

}  // namespace amr::detail
