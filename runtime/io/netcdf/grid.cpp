#include "io/netcdf/grid.hpp"

#include <algorithm>
#include <cctype>
#include <climits>
#include <cmath>
#include <functional>
#include <map>
#include <utility>

#include "fail.hpp"

namespace amr::detail::netcdf {
namespace {

constexpr int unknown_axis = -1;
constexpr int time_axis = 3;

std::string in_lower_case(std::string text) {
  for (char& letter : text) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return text;
}

Variable variable_at(const File& file, const std::string& path) {
  const std::size_t slash = path.rfind('/');
  int group = file.root();
  if (slash != std::string::npos && slash > 0 &&
      nc_inq_grp_full_ncid(file.root(), path.substr(0, slash).c_str(), &group) != NC_NOERR)
    fail("it has no group '", path.substr(0, slash), "', and so no variable '", path, "'");
  if (const auto found = find_variable(group, path.substr(slash + 1))) return *found;
  std::string names;
  for (const Variable& other : variables_in(group))
    names += text(names.empty() ? ". It has '" : ", '", other.name(), "'");
  fail("it has no variable '", path, "'", names);
}

/// Applies the attributes that say how a variable's numbers are stored.
void unpack(const Variable& variable, std::span<double> values) {
  const nc_type type = variable.type();
  std::vector<double> missing = variable.numbers("_FillValue");
  const std::map<nc_type, double> never_written{
      {NC_SHORT, NC_FILL_SHORT}, {NC_INT, NC_FILL_INT}, {NC_FLOAT, NC_FILL_FLOAT}, {NC_DOUBLE, NC_FILL_DOUBLE}};
  if (missing.empty() && never_written.contains(type)) missing.push_back(never_written.at(type));
  // Writers often give this one in double for a variable of floats.
  for (const double value : variable.numbers("missing_value"))
    missing.push_back(type == NC_FLOAT ? static_cast<float>(value) : value);
  const auto number_or = [&](const char* attribute, double otherwise) {
    const std::vector<double> numbers = variable.numbers(attribute);
    return numbers.empty() ? otherwise : numbers[0];
  };
  const double scale = number_or("scale_factor", 1);
  const double offset = number_or("add_offset", 0);
  std::size_t bytes = 0;
  check(nc_inq_type(variable.group, type, nullptr, &bytes));
  const double wrap =
      in_lower_case(variable.text("_Unsigned")) == "true" ? std::ldexp(1, 8 * static_cast<int>(bytes)) : 0;
  for (double& value : values)
    value = std::ranges::count(missing, value) > 0 ? NAN : ((value + (value < 0 ? wrap : 0)) * scale) + offset;
}

/// The variable of that name in the group or above it, if it has that many values in a row.
std::optional<Variable> coordinates_called(int group, const std::string& name, std::size_t length) {
  do {
    if (const auto found = find_variable(group, name))
      if (const auto dimensions = found->dimensions(); dimensions.size() == 1 && dimensions[0].length == length)
        return found;
  } while (nc_inq_grp_parent(group, &group) == NC_NOERR);
  return std::nullopt;
}

const std::array<std::vector<std::string>, 4>& names_of_axes() {
  static const std::array<std::vector<std::string>, 4> names{{{"x", "lon", "longitude", "easting"},
                                                              {"y", "lat", "latitude", "northing"},
                                                              {"z", "depth", "height"},
                                                              {"t", "time"}}};
  return names;
}

int axis_called(const std::string& name) {
  for (int axis = 0; axis <= time_axis; ++axis)
    if (std::ranges::count(names_of_axes()[axis], in_lower_case(name)) > 0) return axis;
  return unknown_axis;
}

/// What a dimension says that it is, by the attributes of its coordinates or by its name.
int axis_of(const Variable& variable, const Dimension& dimension) {
  if (const auto coordinates = coordinates_called(variable.group, dimension.name, dimension.length)) {
    const std::string units = in_lower_case(coordinates->text("units"));
    if (const int axis = axis_called(coordinates->text("axis")); axis != unknown_axis) return axis;
    if (units.find(" since ") != std::string::npos) return time_axis;
    if (units.starts_with("degree") && (units.ends_with("east") || units.ends_with("north")))
      return units.ends_with("east") ? 0 : 1;
    if (!coordinates->text("positive").empty()) return 2;
  }
  return axis_called(dimension.name);
}

/// Without coordinates, the values are those of equal cells that fill the domain, or of its layers.
Axis axis_along(const Variable& variable, const Dimension& dimension, const Domain& domain, int number) {
  Axis axis{.name = dimension.name, .rising = std::vector<double>(dimension.length)};
  const double length = domain.upper[number] - domain.lower[number];
  axis.period = domain.periodic[number] ? length : 0;
  auto coordinates = coordinates_called(variable.group, dimension.name, dimension.length);
  // The dimensions of a plain HDF5 file have no names.
  for (const std::string& name : names_of_axes()[number])
    if (!coordinates) coordinates = coordinates_called(variable.group, name, dimension.length);
  if (!coordinates) {
    const bool are_layers = domain.is_layered(number) && std::cmp_equal(dimension.length, domain.layers->count());
    for (int at = 0; double& position : axis.rising) {
      position = are_layers ? domain.layers->position(at, false)
                            : domain.lower[number] + ((at + 0.5) * length / static_cast<double>(dimension.length));
      ++at;
    }
    return axis;
  }

  axis.name = coordinates->name();
  axis.coordinates = coordinates;
  check(nc_get_var_double(coordinates->group, coordinates->id, axis.rising.data()));
  unpack(*coordinates, axis.rising);
  if (in_lower_case(coordinates->text("positive")) == "down")
    for (double& position : axis.rising) position = -position;
  const bool is_longitude = number == 0 && in_lower_case(coordinates->text("units")).starts_with("degree");
  // A grid may cross the date line.
  for (std::size_t at = 1; is_longitude && at < axis.rising.size(); ++at)
    if (axis.rising[at] - axis.rising[at - 1] < -270 && axis.rising.size() > 2) axis.rising[at] += 360;
  axis.runs_backwards = axis.rising.front() > axis.rising.back();
  if (axis.runs_backwards) std::ranges::reverse(axis.rising);
  if (!std::ranges::all_of(axis.rising, [](double position) { return std::isfinite(position); }) ||
      std::ranges::adjacent_find(axis.rising, std::greater_equal()) != axis.rising.end())
    fail("its coordinates '", axis.name, "' must be finite, and all rise or all fall");
  if (is_longitude && axis.period == 0) axis.period = 360;
  return axis;
}

}  // namespace

std::optional<Between> Axis::find(double position) const {
  const std::size_t last = rising.size() - 1;
  const auto between = [&](std::size_t a, std::size_t b, double weight) {
    // Coordinates were rounded, often to floats, and a point's own position must give its own value.
    if (std::min(weight, 1 - weight) < 1e-9) a = b = weight < 0.5 ? a : b, weight = 0;
    return Between{{runs_backwards ? last - a : a, runs_backwards ? last - b : b}, weight};
  };
  if (last == 0) return Between{};
  constexpr double half = 0.501;
  const double below = half * (rising[1] - rising[0]);
  const double above = half * (rising[last] - rising[last - 1]);
  const bool closes = period > 0 && rising[0] + period - rising[last] <= below + above;
  if (period > 0 && (position < rising[0] - (closes ? 0 : below) || position > rising[last] + above))
    position -= period * std::floor((position - rising[0] + (closes ? 0 : below)) / period);
  if (closes && position > rising[last] && rising[0] + period > rising[last])
    return between(last, 0, std::min((position - rising[last]) / (rising[0] + period - rising[last]), 1.0));
  if (position < rising[0] - below || position > rising[last] + above) return std::nullopt;
  const auto next =
      static_cast<std::size_t>(std::upper_bound(rising.begin() + 1, rising.end() - 1, position) - rising.begin());
  return between(next - 1, next,
                 std::clamp((position - rising[next - 1]) / (rising[next] - rising[next - 1]), 0.0, 1.0));
}

Grid::Grid(const File& file, const std::string& path, const Domain& domain, std::optional<int> record)
    : variable_(variable_at(file, path)), axis_count_(domain.dimensions) {
  if (const nc_type type = variable_.type(); type == NC_CHAR || type >= NC_STRING)
    fail("'", path, "' does not hold numbers");
  choose_axes(domain, record);
}

void Grid::choose_axes(const Domain& domain, std::optional<int> record) {
  const std::vector<Dimension> dimensions = variable_.dimensions();
  const auto refuse = [&](const auto&... cause) {
    std::string shape;
    for (const Dimension& each : dimensions) shape += text(shape.empty() ? "" : ", ", each.name, " = ", each.length);
    fail("'", variable_.name(), "' has the dimensions (", shape, "), ", cause...);
  };
  std::vector<int> roles;
  for (const Dimension& each : dimensions) {
    if (each.length == 0) refuse("and so no values");
    roles.push_back(axis_of(variable_, each));
  }
  // Those that do not say what they are come in the order z, y, x.
  for (int number = 0; number < axis_count_; ++number) {
    auto found = std::ranges::find(roles.rbegin(), roles.rend(), number);
    if (found == roles.rend()) found = std::ranges::find(roles.rbegin(), roles.rend(), unknown_axis);
    if (found == roles.rend()) refuse("but there must be one along ", "xyz"[number]);
    const std::size_t dimension = roles.rend() - found - 1;
    axes_[number] = axis_along(variable_, dimensions[dimension], domain, number);
    axes_[number].dimension = dimension;
    *found = INT_MAX;
  }
  start_.resize(dimensions.size());
  for (std::size_t dimension = 0; dimension < dimensions.size(); ++dimension) {
    if (roles[dimension] == INT_MAX || dimensions[dimension].length == 1) continue;
    if (!record)
      refuse("but the field has ", axis_count_, " axes. Choose one entry of '", dimensions[dimension].name,
             "' with {.record = n}");
    if (*record < 0 || std::cmp_greater_equal(*record, dimensions[dimension].length))
      refuse("and so no record ", *record);
    start_[dimension] = *std::exchange(record, std::nullopt);
  }
  if (record.value_or(0) != 0) refuse("and so no record ", record.value_or(0));
}

Grid::Window Grid::read(const std::array<std::size_t, 3>& first, const std::array<std::size_t, 3>& count) const {
  std::vector<std::size_t> start = start_;
  std::vector<std::size_t> counts(start.size(), 1);
  Window window{std::vector<double>(count[0] * count[1] * count[2]), {1, 1, 1}};
  for (int number = 0; number < axis_count_; ++number) {
    start[axes_[number].dimension] = first[number];
    counts[axes_[number].dimension] = count[number];
    for (int other = 0; other < axis_count_; ++other)
      if (axes_[other].dimension > axes_[number].dimension) window.stride[number] *= count[other];
  }
  check(nc_get_vara_double(variable_.group, variable_.id, start.data(), counts.data(), window.values.data()));
  unpack(variable_, window.values);
  return window;
}

}  // namespace amr::detail::netcdf
