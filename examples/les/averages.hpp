// Means over time: vertical profiles, and a map at street level.
#pragma once

#include <string>
#include <vector>

#include <amr/app.hpp>
#include <amr/files.hpp>

#include "les/flow.hpp"

namespace les {

template <int D>
class Averages {
 public:
  explicit Averages(Flow<D>& flow) : flow_(&flow) {}

  /// After a restart. If the means are to begin at another time, it starts them anew, or refuses if that has passed.
  void resume(const amr::app::RunFile& file);
  /// Takes a sample now and then, once the time of averaging has begun, and at the end.
  void after_step();
  /// Writes profiles.csv, heat_flux.csv, map.csv, map.png and the maps of heat stress. Requires a sample.
  void write(const amr::app::Output& output) const;
  [[nodiscard]] std::vector<amr::Kept> kept();

  /// Through each horizontal plane of faces, from the ground up. It is what the scheme resolves and what it models.
  [[nodiscard]] std::vector<double> heat_flux() const;

 private:
  /// The velocity's components, the temperature and the scalar.
  static constexpr int quantities = D + 2;

  [[nodiscard]] std::vector<std::string> names() const;
  [[nodiscard]] std::vector<double> heights(double offset, int count) const;
  [[nodiscard]] amr::Slice street_of(const Field<D>& field) const;
  void add_sample(double weight);
  void write_profiles(const amr::app::Output& output) const;
  void write_map(const amr::app::Output& output) const;

  Flow<D>* flow_;
  double last_time_ = 0;
  double duration_ = 0;
  // Integrals over time, with the quantities of a point side by side.
  std::vector<double> means_;
  std::vector<double> variances_;
  std::vector<double> map_;
  std::vector<double> heat_flux_;
  std::vector<double> streets_;
};

}  // namespace les
