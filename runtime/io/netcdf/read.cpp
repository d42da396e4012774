// Interpolates a file's variable to the points that this rank stores.
#include <algorithm>
#include <cmath>
#include <limits>

#include <amr/files/netcdf.hpp>

#include "device/profile.hpp"
#include "fail.hpp"
#include "field/field_state.hpp"
#include "io/netcdf/grid.hpp"

namespace amr::detail {
namespace {

/// A block over a far finer grid is read in parts, so that none needs more values than this.
constexpr std::size_t largest_window = 1 << 20;

class Sampler {
 public:
  Sampler(const netcdf::Grid& grid, const FieldState& field, const ReadOptions& options, std::span<std::byte> values)
      : grid_(&grid), field_(&field), domain_(&field.mesh()->domain()), missing_(options.missing), values_(values) {
    // On any level, so that the outcome does not depend on the blocks or on the rank.
    for (int axis = 0, finest = domain_->levels - 1; axis < domain_->dimensions; ++axis) {
      const int last = domain_->cells(axis, finest) - (has(field.scheme().nodal, axis) ? 0 : 1);
      for (const int point : {0, last}) static_cast<void>(locate(axis, finest, point));
    }
  }

  void fill(int level, const Box& box, const View& to) const {
    std::array<std::vector<netcdf::Between>, 3> places;
    std::array<std::size_t, 3> first{};
    std::array<std::size_t, 3> count{};
    for (int axis = 0; axis < 3; ++axis) {
      std::vector<std::size_t> used;
      for (int point = box.lower[axis]; point < box.upper(axis); ++point) {
        places[axis].push_back(axis < domain_->dimensions ? locate(axis, level, point) : netcdf::Between{});
        used.insert(used.end(), places[axis].back().points.begin(), places[axis].back().points.end());
      }
      first[axis] = std::ranges::min(used);
      count[axis] = std::ranges::max(used) - first[axis] + 1;
    }
    if (count[0] * count[1] * count[2] > largest_window && volume(box.size) > 1) {
      const auto axis = static_cast<int>(std::ranges::max_element(box.size) - box.size.begin());
      const int half = box.size[axis] / 2;
      fill(level, box.with(axis, box.lower[axis], half), to);
      return fill(level, box.with(axis, box.lower[axis] + half, box.size[axis] - half), to.moved(axis, half));
    }
    const netcdf::Grid::Window window = grid_->read(first, count);
    for_each_point({{}, box.size}, [&](const Index& point) {
      store(interpolate(window, first, {places[0][point[0]], places[1][point[1]], places[2][point[2]]}),
            to.moved(point).offset);
    });
  }

 private:
  [[nodiscard]] netcdf::Between locate(int axis, int level, int point) const {
    const netcdf::Axis& along = grid_->axis(axis);
    auto found = along.find(domain_->position(axis, level, point, has(field_->scheme().nodal, axis)));
    if (!found)
      fail("its grid does not cover the mesh: '", along.name, "' runs from ", along.rising.front(), " to ",
           along.rising.back(), ", but the mesh from ", domain_->lower[axis], " to ", domain_->upper[axis], " along ",
           "xyz"[axis]);
    if (field_->element().integer) found->weight = std::round(found->weight);
    return *found;
  }

  /// Missing values are left out, and the others share their weight.
  static double interpolate(const netcdf::Grid::Window& window, const std::array<std::size_t, 3>& first,
                            const std::array<netcdf::Between, 3>& place) {
    double sum = 0;
    double weights = 0;
    for (Axes corner = 0; corner < 8; ++corner) {
      double weight = 1;
      std::size_t at = 0;
      for (int axis = 0; axis < 3; ++axis) {
        weight *= has(corner, axis) ? place[axis].weight : 1 - place[axis].weight;
        at += (place[axis].points[has(corner, axis) ? 1 : 0] - first[axis]) * window.stride[axis];
      }
      if (weight == 0 || std::isnan(window.values[at])) continue;
      sum += weight * window.values[at];
      weights += weight;
    }
    return weights > 0 ? sum / weights : NAN;
  }

  void store(double value, std::int64_t offset) const {
    if (std::isnan(value)) value = missing_.value_or(value);
    with_scalar_type(field_->element(), [&]<class S>(S) {
      if (std::is_integral_v<S> && std::isnan(value))
        fail("values are missing, and an integer cannot be NaN. Give {.missing = n}");
      if (std::is_integral_v<S> &&
          (value != std::round(value) ||
           std::abs(value) > std::min(static_cast<double>(std::numeric_limits<S>::max()), 0x1p53)))
        fail("it holds ", value, ", which a field of integers cannot take exactly");
      reinterpret_cast<S*>(values_.data())[offset] = static_cast<S>(value);
    });
  }

  const netcdf::Grid* grid_;
  const FieldState* field_;
  const Domain* domain_;
  std::optional<double> missing_;
  std::span<std::byte> values_;
};

}  // namespace

void read(FieldState& field, const Path& file, const std::string& variable, const ReadOptions& options) {
  MeshState& mesh = *field.mesh();
  const Timed timed(mesh.backend(), "(read)");
  mesh.comm().begin("read", field.number(), file.native(), variable, options.record.value_or(-1),
                    options.missing.value_or(NAN));
  std::vector<std::byte> values;
  mesh.comm().together(explained([&] { return "read: out of memory for a copy of " + field.label(); },
                                 [&] {
                                   const BlockStorage& storage = field.plans().storage();
                                   values.resize(storage.size() * field.element().bytes());
                                   try {
                                     const netcdf::File source(file, netcdf::File::Mode::read);
                                     const netcdf::Grid grid(source, variable, mesh.domain(), options.record);
                                     const Sampler sampler(grid, field, options, values);
                                     for (std::int64_t number = 0; number < storage.region_count(); ++number) {
                                       const auto [block, sides, box, to] = storage.region(number, Space::target);
                                       sampler.fill(block->level, box, to);
                                     }
                                   } catch (const Error& error) {
                                     fail("cannot read '", variable, "' from '", file.string(), "' into ",
                                          field.label(), ": ", error.what());
                                   }
                                 }));
  mesh.comm().or_abort([&] {
    if (!values.empty()) mesh.backend().store(field.values().array().first, values);
    field.changed();
  });
}

}  // namespace amr::detail
