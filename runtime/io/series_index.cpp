#include "io/series_index.hpp"

#include <utf8.h>

#include <nlohmann/json.hpp>

namespace amr::detail {

bool can_be_indexed(const std::string& name) { return utf8::is_valid(name); }

std::string index_text(const std::vector<IndexEntry>& entries) {
  nlohmann::json files = nlohmann::json::array();
  for (const auto& [name, time] : entries) files.push_back({{"name", name}, {"time", time}});
  return nlohmann::json{{"file-series-version", "1.0"}, {"files", files}}.dump(2) + '\n';
}

std::vector<IndexEntry> index_entries(const std::string& json) try {
  const nlohmann::json index = nlohmann::json::parse(json);
  std::vector<IndexEntry> entries;
  for (const nlohmann::json& file : index.at("files"))
    entries.push_back({file.at("name").get<std::string>(), file.at("time").get<double>()});
  return entries;
} catch (const nlohmann::json::exception&) {
  return {};
}

}  // namespace amr::detail
