#include "subcycle/interpolation.hpp"

namespace amr::detail {

std::array<double, SampleRows::most> weights_in_time(const Reading& reading, double lag, double ratio) {
  if (reading.is_increment) return {0, ratio};
  const History& history = reading.history;
  const bool is_marked = reading.mark >= 0;
  const bool has_stages = history.first_mark >= 0;
  const bool is_first_stage = is_marked && reading.mark == history.first_mark;
  const double c = reading.time;

  const double of_q = has_stages && !history.ends_at_first_mark ? (lag + (2 * ratio * c)) * lag : 0;
  const double of_e = is_marked && !is_first_stage ? ratio * ratio : 0;
  // Levels that start together go through their launches side by side, so a later stage is not known yet.
  const bool knows_rate = lag > 0 || (has_stages && reading.mark >= history.first_mark);
  const double of_d = lag + (ratio * c) - history.start_time - of_q - (of_e * (c - history.start_time));
  const double of_stage = knows_rate ? of_d / (history.first_time - history.start_time) : 0;

  std::array<double, SampleRows::most> weights{};
  weights[is_marked ? Row::start : Row::own] = 1;
  weights[is_marked || reading.is_amended ? Row::start : Row::own] -= of_q + of_e + of_stage;
  weights[is_first_stage ? Row::own : (has_stages ? Row::stage : Row::end)] += of_stage;
  weights[Row::end] += of_q;
  weights[Row::own] += of_e;
  return weights;
}

}  // namespace amr::detail
