#include "seismic/input/stations.hpp"

#include <fmt/format.h>

#include <set>

#include "formats/lines.hpp"
#include "seismic/input/places.hpp"

namespace seismic {
namespace {

constexpr std::size_t most_stations = 100000;

class StationList {
 public:
  explicit StationList(const Settings& settings) : settings_(&settings) {}

  void add(const std::string& name, const Origin& origin, const Wish& wish) {
    constexpr std::size_t longest = 64;
    if (name.empty() || name.size() > longest)
      origin.reject(fmt::format("{} must give a name of 1 to {} bytes", origin.who(), longest));
    if (!names_.insert(name).second) origin.reject(fmt::format("two stations have the name '{}'", name));
    if (all.size() == most_stations) origin.reject(fmt::format("the limit is {} stations", most_stations));
    const auto [position, is_in_water] = locate(wish, *settings_, fmt::format("station '{}'", name));
    all.push_back({name, position, is_in_water});
  }

  std::vector<Station> all;

 private:
  const Settings* settings_;
  std::set<std::string> names_;
};

/// By OpenSWPC's rule for a station's depth.
Wish ruled(Wish wish, Row& row) {
  const std::string rule = row.has_more() ? formats::in_lower_case(row.word("the rule")) : "dep";
  if (rule == "dep") return wish;
  wish.depth = 0;
  if (rule == "fsb")
    wish.datum = Datum::surface;
  else if (rule == "obb" || rule == "bd0")
    wish.datum = Datum::ground;
  else if (rule == "oba")
    wish.datum = Datum::water_at_floor;
  else
    row.fail(fmt::format("the rule for the depth must be dep, fsb, obb, oba or bd0, not '{:.40}'", rule));
  return wish;
}

}  // namespace

std::vector<Station> read_stations(const amr::app::RunFile& file, const Settings& settings) {
  StationList list(settings);
  for (const std::string& table : file.tables("station")) {
    if (!file.has(table + "file")) {
      const std::string name = file.text(table + "name");
      list.add(name, Origin(file, table + "name"), wish_in(file, table, settings));
      continue;
    }
    file.reject_idle({table + "name", table + "position", table + "longitude", table + "latitude", table + "depth"},
                     table + "file");
    const std::filesystem::path path = file.path(table + "file");
    if (const std::size_t format =
            file.has(table + "format") ? file.choice(table + "format", {"csv", "xy", "ll"}) : 0) {
      for (Row& row : read_rows(path, "the stations", most_stations)) {
        const Wish wish = wish_in(row, format == 2, settings);
        const std::string name = row.word("the name");
        list.add(name, wish.origin, placed(ruled(wish, row), file, table));
      }
      continue;
    }
    const formats::Csv csv(formats::read_whole(path, "the stations"), path.string(),
                           {"name", "station", "x", "y", "z", "longitude", "latitude", "lon", "lat", "elevation",
                            "depth", "place", "id", "network", "location", "channel", "comment"});
    for (std::size_t row = 0; row < csv.rows(); ++row)
      list.add(csv.text(row, csv.either("name", "station")), Origin(csv.origin(row)),
               placed(wish_in(csv, row, settings), file, table));
  }
  return std::move(list.all);
}

}  // namespace seismic
