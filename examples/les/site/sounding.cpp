#include "les/site/sounding.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numbers>

#include "formats/csv.hpp"

namespace les {
namespace {

using formats::Csv;

constexpr std::size_t numbers_in_row = 5;

std::array<double, 2> wind_in(const Csv& table, std::size_t row) {
  if (table.either("u", "speed") == "u")
    return {table.number(row, "u", {-150, 150}, "m/s"), table.number(row, "v", {-150, 150}, "m/s")};
  return wind_from(table.number(row, "direction", {0, 360}, "degrees"), table.number(row, "speed", {0, 150}, "m/s"));
}

double vapour_in(const Csv& table, std::size_t row, std::string_view column, double saturated, bool is_lowest) {
  const bool is_relative = column == "humidity";
  const double given = table.number(row, column, {0, 105}, is_relative ? "per cent" : "g/kg");
  if (is_lowest && given > 0 && given <= (is_relative ? 1 : 0.05))
    table.fail(row, "'vapour' must be in g/kg and 'humidity' in per cent, and this looks like a fraction");
  if (!is_relative && given > 1100 * saturated)
    table.fail(row, fmt::format("'vapour' is {} g/kg, but this air holds only {:.3g}", given, 1000 * saturated));
  return is_relative ? given / 100 * saturated : given / 1000;
}

}  // namespace

std::array<double, 2> wind_from(double direction, double speed) {
  // A wind along an axis has no other component.
  const auto sine = [](double degrees) {
    return std::fmod(degrees, 180) == 0 ? 0 : std::sin(degrees * std::numbers::pi / 180);
  };
  return {0 - (speed * sine(direction)), 0 - (speed * sine(direction + 90))};
}

std::vector<double> parse_sounding(std::string_view text, const std::string& name, const Air& air, double top) {
  const Csv table(text, name, {"height", "theta", "temperature", "u", "v", "speed", "direction", "vapour", "humidity"});
  const std::string_view warmth = table.either("theta", "temperature");
  const std::string_view water = table.has("vapour") || table.has("humidity") ? table.either("vapour", "humidity") : "";
  const auto height_in = [&](std::size_t row) { return table.number(row, "height", {0, 1e5}, "m"); };
  const bool falls = height_in(0) > height_in(table.rows() - 1);
  std::vector<double> rows;
  double exner = 1;
  std::array<double, 2> before{};  // a height and its `warmth`
  for (std::size_t count = 0; count < table.rows(); ++count) {
    const std::size_t row = falls ? table.rows() - 1 - count : count;
    const std::array here{height_in(row), table.number(row, warmth, {150, 2000}, "K")};
    if (count == 0 && here[0] >= top)
      table.fail(
          row, "the sounding begins above the top of the domain. Its heights count from the ground, not from the sea");
    if (count == 0) before = {0, here[1]};
    if (count > 0 && here[0] <= before[0]) table.fail(row, "the heights must all rise or all fall");
    const double drop = air.gravity * (here[0] - before[0]) / (heat_capacity * (here[1] + before[1]) / 2);
    exner = warmth == "theta" ? exner - drop : exner * std::exp(-drop);
    const double theta = warmth == "theta" ? here[1] : here[1] / exner;
    const double saturated = saturation(theta * exner, air.pressure_at(exner));
    const double vapour = water.empty() ? NAN : vapour_in(table, row, water, saturated, count == 0);
    const auto [u, v] = wind_in(table, row);
    rows.insert(rows.end(), {here[0], theta, u, v, vapour});
    before = here;
    if (here[0] >= top) return rows;
  }
  table.fail(falls ? 0 : table.rows() - 1,
             fmt::format("the sounding ends at {} m, below the top of the domain at {} m", before[0], top));
}

MeasuredAir sounding_at(const std::vector<double>& rows, double height, double exponent) {
  std::size_t above = 0;
  while (rows[above] < height && above + numbers_in_row < rows.size()) above += numbers_in_row;
  const std::size_t below = above == 0 ? 0 : above - numbers_in_row;
  const double share = above == 0 ? 0 : (height - rows[below]) / (rows[above] - rows[below]);
  const auto value = [&](std::size_t column) { return std::lerp(rows[below + column], rows[above + column], share); };
  const double slowed = height < rows[0] ? std::pow(height / rows[0], exponent) : 1;
  return {height, value(1), {slowed * value(2), slowed * value(3)}, value(4)};
}

}  // namespace les
