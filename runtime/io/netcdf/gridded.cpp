#include <amr/files/netcdf.hpp>

#include "fail.hpp"
#include "io/netcdf/grid.hpp"

namespace amr {
namespace {

template <class Work>
auto naming(const std::filesystem::path& file, Work work) try {
  return work();
} catch (const Error& error) {
  detail::fail("cannot read '", file.string(), "': ", error.what());
}

}  // namespace

struct GriddedVariable::State {
  State(const std::filesystem::path& where, const std::string& variable, int axes)
      : path(where), file(where, detail::netcdf::File::Mode::read), grid(file, variable, {.dimensions = axes}, {}) {}

  std::filesystem::path path;
  detail::netcdf::File file;
  detail::netcdf::Grid grid;
};

std::vector<std::string> GriddedVariable::names_in(const std::filesystem::path& file, int axes) {
  return naming(file, [&] {
    const detail::netcdf::File opened(file, detail::netcdf::File::Mode::read);
    std::vector<std::string> names;
    for (const detail::netcdf::Variable& variable : detail::netcdf::variables_in(opened.root()))
      if (std::ssize(variable.dimensions()) >= axes && variable.type() != NC_CHAR) names.push_back(variable.name());
    return names;
  });
}

GriddedVariable::GriddedVariable(const std::filesystem::path& file, const std::string& name, int axes) {
  if (axes < 1 || axes > 3) detail::fail("GriddedVariable: it has 1 to 3 axes, not ", axes);
  naming(file, [&] {
    state_ = std::make_shared<State>(file, name, axes);
    for (int number = 0; number < axes; ++number) {
      const detail::netcdf::Axis& axis = state_->grid.axis(number);
      if (!axis.coordinates) detail::fail("its dimension '", axis.name, "' has no coordinates");
      axes_.push_back({axis.name, axis.coordinates->text("units"), axis.coordinates->text("positive"), axis.rising});
    }
  });
}

std::string GriddedVariable::attribute(const std::string& name) const {
  return state_->grid.variable().text(name.c_str());
}

std::vector<double> GriddedVariable::read(const std::array<std::size_t, 3>& first,
                                          const std::array<std::size_t, 3>& count) const {
  return naming(state_->path, [&] {
    std::array<std::size_t, 3> stored = first;
    std::array<bool, 3> backwards{};
    for (int axis = 0; axis < 3; ++axis) {
      const std::size_t length = axis < std::ssize(axes_) ? axes_[axis].positions.size() : 1;
      if (first[axis] > length || count[axis] > length - first[axis])
        detail::fail("it has only ", length, " points along axis ", axis);
      backwards[axis] = state_->grid.axis(axis).runs_backwards;
      if (backwards[axis]) stored[axis] = length - first[axis] - count[axis];
    }
    const detail::netcdf::Grid::Window window = state_->grid.read(stored, count);
    const auto offset = [&](int axis, std::size_t point) {
      return (backwards[axis] ? count[axis] - 1 - point : point) * window.stride[axis];
    };
    std::vector<double> values;
    values.reserve(window.values.size());
    for (std::size_t z = 0; z < count[2]; ++z)
      for (std::size_t y = 0; y < count[1]; ++y)
        for (std::size_t x = 0; x < count[0]; ++x)
          values.push_back(window.values[offset(0, x) + offset(1, y) + offset(2, z)]);
    return values;
  });
}

}  // namespace amr
