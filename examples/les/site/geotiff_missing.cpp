#include <fmt/format.h>

#include <stdexcept>

#include "les/site/geotiff.hpp"

namespace les {

const bool has_gdal = false;

HeightMap read_geotiff(const std::filesystem::path& file) {
  throw std::runtime_error(
      fmt::format("'{}' is a GeoTIFF, but les was built without GDAL. Install libgdal-dev and build it again, or save "
                  "the map as an "
                  "ESRI ASCII grid",
                  file.string()));
}

std::string as_geotiff(const HeightMap& /*map*/) { throw std::logic_error("les was built without GDAL"); }

bool differ_in_projection(const HeightMap& /*one*/, const HeightMap& /*other*/) { return false; }

}  // namespace les
