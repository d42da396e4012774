#include "les/radiation/street_maps.hpp"

#include "les/radiation/surfaces.hpp"
#include "les/site/geotiff.hpp"

namespace les {

std::vector<std::string> street_map_files() {
  std::vector<std::string> files;
  for (const std::string name : street_names) {
    files.insert(files.end(), {name + ".png", name + ".asc"});
    if (has_gdal) files.push_back(name + ".tif");
  }
  return files;
}

void write_street_maps(const amr::Mesh<3>& mesh, const Site& site, const std::vector<double>& values,
                       const amr::app::Output& output) {
  constexpr std::array titles{"Temperature of the ground and the roofs", "Mean radiant temperature", "Heat stress",
                              "Temperature of the air", "Wind speed"};
  constexpr std::array labels{"surface temperature", "mean radiant temperature", "wet-bulb globe temperature",
                              "air temperature", "speed"};
  const amr::MeshOptions<3>& box = mesh.options();
  const amr::Mesh<2> plan({.blocks = {box.blocks[0], box.blocks[1]},
                           .block_cells = box.block_cells << (box.levels - 1),
                           .upper = {box.upper[0], box.upper[1]}});
  amr::Slice street = amr::slice(amr::Field<double, 2>(plan, "street"));
  const int finest = mesh.options().levels - 1;
  HeightMap map{.cells = {mesh.cells(finest)[0], mesh.cells(finest)[1]},
                .corner = site.origin,
                .spacing = {mesh.spacing(0, finest), mesh.spacing(1, finest)},
                .heights = std::vector<float>(street.values.size()),
                .projection = site.projection};
  const auto [columns, rows] = map.cells;
  for (std::size_t quantity = 0; quantity < street_names.size(); ++quantity) {
    const bool is_speed = quantity + 1 == street_names.size();
    for (std::size_t at = 0; at < street.values.size(); ++at) {
      street.values[at] = values[(at * street_names.size()) + quantity] - (is_speed ? 0 : freezing);
      map.heights[((rows - 1 - (at / columns)) * columns) + (at % columns)] = static_cast<float>(street.values[at]);
    }
    const std::string stem = output.folder / street_names[quantity];
    amr::write_png(stem + ".png", street,
                   {.pixels = output.pixels,
                    .outline_blocks = false,
                    .nan_colour = building_colour,
                    .overwrite = output.overwrite,
                    .title = titles[quantity],
                    .length_unit = "m",
                    .value_unit = is_speed ? "m/s" : "°C",
                    .value_name = labels[quantity],
                    .palette = is_speed ? amr::Palette::blue : amr::Palette::warm});
    amr::write_file(mesh, stem + ".asc", as_esri_ascii(map), {output.overwrite});
    if (has_gdal) amr::write_file(mesh, stem + ".tif", as_geotiff(map), {output.overwrite});
  }
}

}  // namespace les
