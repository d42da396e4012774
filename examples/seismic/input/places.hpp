// Where sources and stations lie.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "formats/csv.hpp"
#include "seismic/input/rows.hpp"
#include "seismic/settings.hpp"

namespace seismic {

/// What an error blames: a key of the run file, or a line of another file.
class Origin {
 public:
  Origin(const amr::app::RunFile& file, std::string key) : file_(&file), name_(std::move(key)) {}
  explicit Origin(std::string line) : name_(std::move(line)) {}

  /// The subject of a sentence.
  [[nodiscard]] std::string who() const { return file_ != nullptr ? "'" + name_ + "'" : "this row"; }
  [[noreturn]] void reject(std::string_view problem) const;

 private:
  const amr::app::RunFile* file_ = nullptr;
  std::string name_;
};

/// `what` reaches as far as `at` along the axis.
void check_place(const Origin& origin, const Grid& grid, std::string_view what, int axis, double at);

/// What a depth is measured from.
enum class Datum : std::uint8_t { zero, ground, sea_floor, surface, water_at_floor };

/// As a file gives it.
struct Wish {
  Origin origin;
  std::array<double, 2> position;
  double depth = 0;
  Datum datum = Datum::zero;
  double below = 0;  ///< further down, whatever the datum
};

struct Spot {
  Place position;
  bool is_in_water;
};

/// Refuses a place in the air, in the absorber or outside the box.
Spot locate(const Wish& wish, const Settings& settings, std::string_view what);

/// From the keys `position`, `longitude`, `latitude`, `depth` and `place` of a table.
Wish wish_in(const amr::app::RunFile& file, const std::string& table, const Settings& settings);
/// From columns of those names, `x`, `y`, `z` and `elevation`. The table's key `place` overrides them.
Wish wish_in(const formats::Csv& csv, std::size_t row, const Settings& settings);
/// From the first three columns: x and y in km, or longitude and latitude, and then the depth in km.
Wish wish_in(Row& row, bool in_degrees, const Settings& settings);
/// Puts it where the key `place` of the table says, if there is one.
Wish placed(Wish wish, const amr::app::RunFile& file, const std::string& table);

}  // namespace seismic
