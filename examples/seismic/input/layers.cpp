#include "seismic/input/layers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

#include "seismic/input/material.hpp"
#include "seismic/input/places.hpp"
#include "seismic/input/relief.hpp"
#include "seismic/input/rows.hpp"
#include "seismic/input/volume.hpp"

namespace seismic {
namespace {

using amr::app::RunFile;

Attenuation read_attenuation(const RunFile& file) {
  constexpr amr::app::Range frequencies{1e-9, 1e12};
  const std::vector<double> band = file.numbers("attenuation.band", {"lowest", "highest"}, frequencies);
  if (band[0] >= band[1])
    file.reject({"attenuation.band"}, "'attenuation.band' must rise from its first frequency to its second");
  return {{band[0], band[1]}, file.real("attenuation.reference_frequency", frequencies)};
}

class EarthReader {
 public:
  EarthReader(const RunFile& file, Grid& grid, const std::optional<Geography>& geography)
      : file_(&file), grid_(&grid), geography_(&geography), earth_{read_attenuation(file)} {}

  Earth read() {
    read_ground();
    for (const std::string& table : file_->tables("layer"))
      if (file_->has(table + "file"))
        read_layer_file(table);
      else
        read_layer(table);
    if (earth_.layers.empty())
      file_->reject({"layer"}, "there is no [[layer]]; a run file that has any list must give its own layers");
    while (earth_.layers.size() > 1 && earth_.layers.back().top.least >= grid_->end(2)) earth_.layers.pop_back();
    if (!gradient_.empty() && gridded_ < earth_.layers.size()) set_gradient(gradient_, gridded_, *grid_, earth_);
    if (!volume_table_.empty() && gridded_ < earth_.layers.size())
      read_volume(*file_, volume_table_, gridded_, *grid_, *geography_, earth_);
    read_sea();
    read_basin();
    earth_.complete();
    return std::move(earth_);
  }

 private:
  [[nodiscard]] std::vector<float> level_sheet(double depth) const {
    return std::vector(lattice_of(*grid_).size(), static_cast<float>(depth));
  }

  [[nodiscard]] std::vector<float> read_map(const std::string& table) const {
    const std::string unit = table + "unit";
    return read_relief({.path = file_->path(table + "map"),
                        .variable = file_->has(table + "variable") ? file_->text(table + "variable") : "",
                        .is_in_metres = file_->has(unit) && file_->choice(unit, {"m"}) == 0,
                        .most_km = table == "ground." ? 11.0 : 700.0},
                       *grid_, *geography_);
  }

  void read_ground() {
    if (file_->has("ground.map")) {
      file_->reject_idle({"ground.elevation"}, "ground.map");
      return set_ground(earth_, *grid_, read_map("ground."));
    }
    file_->reject_idle({"ground.variable", "ground.unit"}, "ground.map");
    if (const double elevation = file_->real("ground.elevation", {-1e7, 1e7}); elevation != 0)
      set_ground(earth_, *grid_, level_sheet(-elevation));
  }

  /// A top that would rise above the one before it ends there.
  void add_layer(const Material& material, std::vector<float> top) {
    if (earth_.layers.size() > 1) {
      const Layer& before = earth_.layers.back();
      for (std::size_t at = 0; at < top.size(); ++at)
        top[at] = std::max<float>(top[at], before.sheet < 0 ? before.top.least : earth_.sheets[before.sheet + at]);
    }
    const auto [least, greatest] = std::ranges::minmax(top);
    earth_.layers.push_back({material, {least, greatest}, least < greatest ? add_sheet(earth_, *grid_, top) : -1});
  }

  void add_layer(const Material& material, double top) {
    if (earth_.layers.size() > 1 && earth_.layers.back().top.greatest > top)
      return add_layer(material, level_sheet(top));
    earth_.layers.push_back({material, {top, top}});
  }

  void mark_gridded(const std::string& key) {
    if (std::ranges::any_of(earth_.layers, &Layer::is_gridded))
      file_->reject({key}, "only one layer may come from a volume or a gradient");
    gridded_ = earth_.layers.size() - 1;
    earth_.layers.back().is_gridded = true;
  }

  void read_layer(const std::string& table) {
    const bool is_gridded = file_->has(table + "volume");
    const auto material = [&] { return is_gridded ? Material{} : read_material(*file_, table, earth_.attenuation); };
    const std::string key = table + "top";
    const bool is_first = earth_.layers.empty();
    if (file_->has(table + "map") || file_->has(table + "below_ground")) {
      const std::string given = table + (file_->has(table + "map") ? "map" : "below_ground");
      if (is_first) file_->reject({given}, "the first layer begins at the ground, whose map is 'ground.map'");
      file_->reject_idle({key, table + (given.ends_with("map") ? "below_ground" : "map")}, given);
      const std::vector<float> top =
          given.ends_with("map") ? read_map(table) : under_ground(file_->real(given, {0, 1e7}));
      if (std::ranges::equal(top, under_ground(0), std::less_equal()))
        file_->reject({given},
                      fmt::format("'{}' lies nowhere below the ground, so it leaves nothing of the layer above. A "
                                  "map holds elevations, which are negative below sea level",
                                  given));
      add_layer(material(), top);
    } else {
      const double top = file_->real(key, any_length);
      if (is_first && top != 0) file_->reject({key}, fmt::format("'{}' must be 0, the surface, not {}", key, top));
      if (!is_first && top <= earth_.layers.back().top.least && (earth_.layers.size() > 1 || !earth_.has_ground()))
        file_->reject({key}, fmt::format("the layers are out of order: '{}' = {} must lie below the top before it, {}",
                                         key, top, earth_.layers.back().top.least));
      add_layer(material(), is_first ? grid_->corner[2] : top);
    }
    if (!is_gridded) return;
    mark_gridded(table + "volume");
    volume_table_ = table;
  }

  [[nodiscard]] std::vector<float> under_ground(double depth) const {
    std::vector<float> sheet = level_sheet(depth);
    for (std::size_t at = 0; earth_.has_ground() && at < sheet.size(); ++at)
      sheet[at] += earth_.sheets[earth_.outline.ground + at];
    return sheet;
  }

  /// OpenSWPC's, in km, g/cm3 and km/s. The top of the first solid layer is the ground, with a sea above it.
  void read_layer_file(const std::string& table) {
    enum Format : std::uint8_t { homogeneous, gradient, grids };
    const std::size_t format = file_->choice(table + "format", {"lhm", "lgm", "grd"});
    file_->reject_idle({table + "top", table + "map", table + "below_ground", table + "volume", table + "vp",
                        table + "vs", table + "density", table + "qp", table + "qs"},
                       table + "file");
    const std::filesystem::path path = file_->path(table + "file");
    double last = -HUGE_VAL;
    std::vector<Row> rows = read_rows(path, "the layers", 10000);
    for (Row& row : rows) {
      const std::string map = format == grids ? row.word("the name of the grid") : "";
      const double depth = format == grids ? 0 : 1000 * row.number("the depth in km", {-10, 6371});
      if (depth < std::exchange(last, depth))
        row.fail("the layers are out of order: this one lies above the one before");
      Material material{};
      material.density = 1000 * row.number("the density in g/cm3", {0, 25});
      material.vp = 1000 * row.number("vp in km/s", {0, 15});
      material.vs = 1000 * row.number("vs in km/s", {0, 15});
      material.qp = row.number("qp", {0, 1e30});
      material.qs = row.number("qs", {0, 1e30});
      if (material.vs == 0 && earth_.layers.empty()) {
        if (material.vp > 1000) earth_.sea = Water{material.vp, material.density};
        continue;
      }
      if (const std::string flaw = flaw_of(material, earth_.attenuation); !flaw.empty()) row.fail(flaw);
      const auto relief = [&] { return read_relief({path.parent_path() / map, "", true, true}, *grid_, *geography_); };
      if (earth_.layers.empty() && !earth_.has_ground() && (format == grids || depth != 0)) {
        set_ground(earth_, *grid_, format == grids ? relief() : level_sheet(depth));
        earth_.sea = earth_.sea.value_or(Water{1500, 1000});
      }
      if (format == gradient) gradient_.emplace_back(depth, material);
      if (format == gradient && gradient_.size() > 1) continue;
      if (format == grids && !earth_.layers.empty())
        add_layer(material, relief());
      else
        add_layer(material, earth_.layers.empty() ? grid_->corner[2] : depth);
      if (format == gradient) mark_gridded(table + "file");
    }
    if (earth_.layers.empty()) rows.back().fail("there is no solid layer");
  }

  void read_sea() {
    if (file_->boolean("sea.enabled")) {
      if (const double vp = file_->real("sea.vp", any_length); vp > 0 && vp < 15)
        file_->reject_unit("sea.vp", "m/s, not km/s");
      earth_.sea = Water{file_->real("sea.vp", speeds), file_->real("sea.density", densities)};
      if (!earth_.has_ground())
        file_->reject({"sea.enabled"},
                      "the sea fills what lies between z = 0 and the ground, so it needs 'ground.map' "
                      "or a negative 'ground.elevation'");
    }
    const Lattice& lattice = earth_.outline.lattice;
    if (!earth_.has_ground() ||
        std::ranges::max(std::span(earth_.sheets).subspan(earth_.outline.ground, lattice.size())) <= 0)
      earth_.sea.reset();
  }

  void read_basin() {
    const std::vector<std::string> tables = file_->tables("basin");
    if (tables.empty()) return;
    if (tables.size() > 1) file_->reject({"basin"}, "there may be only one [[basin]]");
    const std::string key = tables[0] + "radii";
    const std::vector<double> radii =
        file_->numbers(key, {"x", "y", "depth"}, {grid_->finest_spacing(), any_length.most});
    const Bowl bowl{file_->pair(tables[0] + "centre", any_length), {radii[0], radii[1], radii[2]}};
    for (int axis = 0; axis < 2; ++axis) {
      check_place(Origin(*file_, tables[0] + "centre"), *grid_, "the basin", axis, bowl.centre[axis]);
      for (const int way : {-1, 1})
        check_place(Origin(*file_, key), *grid_, "the basin's edge", axis, bowl.centre[axis] + (way * radii[axis]));
    }
    check_place(Origin(*file_, key), *grid_, "the basin's bottom", 2,
                earth_.ground_at(bowl.centre[0], bowl.centre[1]) + radii[2]);
    earth_.basin = Basin{bowl, read_material(*file_, tables[0], earth_.attenuation)};
  }

  const RunFile* file_;
  Grid* grid_;
  const std::optional<Geography>* geography_;
  Earth earth_;
  std::size_t gridded_ = 0;
  std::string volume_table_;
  std::vector<std::pair<double, Material>> gradient_;
};

}  // namespace

Earth read_earth(const RunFile& file, Grid& grid, const std::optional<Geography>& geography) {
  return EarthReader(file, grid, geography).read();
}

}  // namespace seismic
