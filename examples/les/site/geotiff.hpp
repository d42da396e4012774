// GeoTIFF files, through GDAL. A build without it has geotiff_missing.cpp.
#pragma once

#include <filesystem>
#include <string>

#include "formats/height_map.hpp"

namespace les {

using formats::HeightMap;

extern const bool has_gdal;

HeightMap read_geotiff(const std::filesystem::path& file);

/// Requires `has_gdal`.
std::string as_geotiff(const HeightMap& map);

/// Whether two maps name different systems of coordinates.
bool differ_in_projection(const HeightMap& one, const HeightMap& other);

}  // namespace les
