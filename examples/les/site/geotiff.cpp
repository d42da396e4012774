#include "les/site/geotiff.hpp"

#include <fmt/format.h>
#include <gdal_frmts.h>
#include <gdal_priv.h>
#include <ogr_spatialref.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <stdexcept>

namespace les {

const bool has_gdal = true;

HeightMap read_geotiff(const std::filesystem::path& file) {
  const auto refuse = [&](std::string_view cause) {
    throw std::runtime_error(fmt::format("cannot read the map '{}': {}", file.string(), cause));
  };
  GDALRegister_GTiff();
  const CPLErrorHandlerPusher quiet(CPLQuietErrorHandler);
  const GDALDatasetUniquePtr tiff(
      GDALDataset::Open(std::filesystem::absolute(file).c_str(), GDAL_OF_RASTER | GDAL_OF_VERBOSE_ERROR));
  if (!tiff) refuse(CPLGetLastErrorMsg());
  if (tiff->GetRasterCount() != 1) refuse(fmt::format("it has {} bands, and not one", tiff->GetRasterCount()));
  std::array<double, 6> affine{};
  if (tiff->GetGeoTransform(affine.data()) != CE_None) refuse("it has no coordinates");
  if (affine[1] <= 0 || affine[2] != 0 || affine[4] != 0)
    refuse("its rows do not run eastwards; warp it with gdalwarp");
  if (const OGRSpatialReference* system = tiff->GetSpatialRef();
      system != nullptr && (system->IsGeographic() != 0 || system->GetLinearUnits() != 1))
    refuse("its coordinates are not in metres; project it with gdalwarp, for example to UTM");

  const int columns = tiff->GetRasterXSize();
  const int rows = tiff->GetRasterYSize();
  if (std::int64_t{columns} * rows > HeightMap::most_cells)
    refuse(fmt::format("it has {} by {} cells, and the limit is {}", columns, rows, HeightMap::most_cells));
  HeightMap map{.cells = {columns, rows},
                .corner = {affine[0], affine[3] + std::min(rows * affine[5], 0.0)},
                .spacing = {affine[1], std::abs(affine[5])},
                .projection = tiff->GetProjectionRef()};
  GDALRasterBand& band = *tiff->GetRasterBand(1);
  std::vector<float> values(columns);
  std::vector<std::uint8_t> has_data(columns);
  for (int from_north = 0; from_north < rows; ++from_north) {
    const int row = affine[5] < 0 ? from_north : rows - 1 - from_north;
    if (band.RasterIO(GF_Read, 0, row, columns, 1, values.data(), columns, 1, GDT_Float32, 0, 0) != CE_None ||
        band.GetMaskBand()->RasterIO(GF_Read, 0, row, columns, 1, has_data.data(), columns, 1, GDT_Byte, 0, 0) !=
            CE_None)
      refuse(CPLGetLastErrorMsg());
    for (int x = 0; x < columns; ++x)
      map.heights.push_back(has_data[x] != 0 && std::abs(values[x]) < 1e30F
                                ? static_cast<float>((values[x] * band.GetScale()) + band.GetOffset())
                                : NAN);
  }
  return map;
}

std::string as_geotiff(const HeightMap& map) {
  GDALRegister_GTiff();
  constexpr const char* in_memory = "/vsimem/map.tif";
  const auto [columns, rows] = map.cells;
  std::array affine{map.corner[0], map.spacing[0], 0.0, map.end(1), 0.0, -map.spacing[1]};
  std::vector<float> values = map.heights;
  GDALDatasetUniquePtr tiff(
      GetGDALDriverManager()->GetDriverByName("GTiff")->Create(in_memory, columns, rows, 1, GDT_Float32, nullptr));
  if (!tiff || tiff->SetGeoTransform(affine.data()) != CE_None ||
      tiff->SetProjection(map.projection.c_str()) != CE_None ||
      tiff->GetRasterBand(1)->SetNoDataValue(NAN) != CE_None ||
      tiff->GetRasterBand(1)->RasterIO(GF_Write, 0, 0, columns, rows, values.data(), columns, rows, GDT_Float32, 0,
                                       0) != CE_None)
    throw std::runtime_error(fmt::format("cannot make a GeoTIFF: {}", CPLGetLastErrorMsg()));
  tiff.reset();
  vsi_l_offset size = 0;
  const GByte* first = VSIGetMemFileBuffer(in_memory, &size, 0);
  std::string bytes(first, first + size);
  VSIUnlink(in_memory);
  return bytes;
}

bool differ_in_projection(const HeightMap& one, const HeightMap& other) {
  if (one.projection.empty() || other.projection.empty()) return false;
  OGRSpatialReference first(one.projection.c_str());
  OGRSpatialReference second(other.projection.c_str());
  first.StripVertical();
  second.StripVertical();
  return first.IsSame(&second) == 0;
}

}  // namespace les
