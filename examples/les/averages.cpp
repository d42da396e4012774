#include "les/averages.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "kernels/samples.amr.hpp"
#include "les/radiation/street_maps.hpp"

namespace les {
namespace {

/// The flow moves about a cell in a step, so closer samples would add little.
constexpr int steps_between_samples = 10;

}  // namespace

template <int D>
std::vector<std::string> Averages<D>::names() const {
  std::vector<std::string> all;
  all.reserve(D + 2);
  for (int axis = 0; axis < D; ++axis) all.push_back(flow_->fields().velocity[axis].name());
  all.insert(all.end(), {"temperature", "scalar"});
  return all;
}

template <int D>
std::vector<double> Averages<D>::heights(double offset, int count) const {
  const Grid& grid = flow_->settings().grid;
  std::vector<double> all(grid.cells[D - 1] + count);
  for (int at = 0; at < std::ssize(all); ++at) all[at] = grid.height() * ((at + offset) / grid.cells[D - 1]);
  return all;
}

template <int D>
amr::Slice Averages<D>::street_of(const Field<D>& field) const {
  const Settings& settings = flow_->settings();
  const Grid& grid = settings.grid;
  if constexpr (D == 2) {
    return amr::slice(field, grid.levels - 1);
  } else {
    // Below the first centre, a slice would lean on the ground.
    const double height = std::max(settings.street_height, grid.spacing(2) / 2);
    amr::Slice street = amr::slice(field, 2, height, grid.levels - 1);
    const Plan& ground = flow_->site().ground;
    if (ground.empty()) return street;
    std::vector<std::array<double, 3>> positions;
    for (const double y : street.axes[1].positions)
      for (const double x : street.axes[0].positions)
        positions.push_back({x, y, std::min(ground[positions.size()] + height, grid.height())});
    street.values = field.at(positions);
    return street;
  }
}

template <int D>
void Averages<D>::resume(const amr::app::RunFile& file) {
  const double from = flow_->settings().time.average_from;
  const double begun = last_time_ - duration_;
  // The message gives ten digits.
  if (std::abs(from - begun) <= 1e-9 * last_time_) return;
  if (from < last_time_)
    file.reject({"output.average_from", "time.end"},
                fmt::format("the means would begin at {:.10g}, but those of the checkpoint begin at {:.10g}. Set "
                            "'output.average_from' to that, or to {:.10g} or later",
                            from, begun, last_time_ * (1 + 1e-9)));
  duration_ = 0;
  for (std::vector<double>* sums : {&means_, &variances_, &map_, &heat_flux_, &streets_}) sums->clear();
}

template <int D>
void Averages<D>::after_step() {
  const Timing& timing = flow_->settings().time;
  const double time = flow_->time();
  if (time < timing.end && flow_->steps_taken() % steps_between_samples != 0) return;
  const double since = std::max(last_time_, timing.average_from);
  if (time > since) add_sample(time - since);
  last_time_ = time;
}

template <int D>
void Averages<D>::add_sample(double weight) {
  Fields<D>& f = flow_->fields();
  // Those of the cells of each level in turn, so the finest come last.
  const Grid& grid = flow_->settings().grid;
  const int coarsest_planes = grid.cells[D - 1] >> (grid.levels - 1);
  std::vector<double> centres;
  for (int planes = coarsest_planes; planes <= grid.cells[D - 1]; planes *= 2)
    for (int at = 0; at < planes; ++at) centres.push_back(grid.height() * ((at + 0.5) / planes));
  const auto finest = [&](const std::vector<double>& all) {
    return std::vector(all.end() - grid.cells[D - 1], all.end());
  };
  const auto profile = [&](const Field<D>& field) { return amr::plane_averages(field, D - 1, centres).values; };
  const auto add = [&](std::vector<double>& sums, const std::vector<double>& values, int quantity, int stride) {
    sums.resize(values.size() * stride);
    for (std::size_t at = 0; at < values.size(); ++at) sums[(at * stride) + quantity] += weight * values[at];
  };

  const std::vector<double> air = profile(f.fluid);
  for (int quantity = 0; quantity < quantities; ++quantity) {
    const int axis = quantity < D ? quantity : -1;
    const Field<D>& field = axis >= 0 ? f.velocity[axis] : (quantity == D ? f.theta : f.scalar).now;
    const auto profile_of_air = [&] {
      std::vector<double> values = profile(f.spare);
      for (std::size_t at = 0; at < values.size(); ++at) values[at] /= air[at];
      return values;
    };
    sample<D>(field, f.stencil, f.spare, axis);
    const std::vector<double> mean = profile_of_air();
    add(means_, finest(mean), quantity, quantities);
    add(map_, street_of(f.spare).values, quantity, quantities);
    sample_square<D>(field, f.stencil, f.spare, axis, mean, coarsest_planes);
    add(variances_, finest(profile_of_air()), quantity, quantities);
  }
  rising_heat<D>(f.theta.now, f.velocity[D - 1], f.kh, f.stencil, f.next[D - 1], flow_->settings().heat);
  add(heat_flux_, amr::plane_averages(f.next[D - 1], D - 1, heights(0, 1)).values, 0, 1);
  if (const Surfaces* surfaces = flow_->surfaces()) add(streets_, surfaces->streets(), 0, 1);
  duration_ += weight;
}

template <int D>
std::vector<double> Averages<D>::heat_flux() const {
  std::vector<double> means = heat_flux_;
  for (double& flux : means) flux /= duration_;
  return means;
}

template <int D>
void Averages<D>::write_profiles(const amr::app::Output& output) const {
  std::vector<std::string> columns{"height"};
  for (const char* suffix : {"", "_variance"})
    for (const std::string& name : names()) columns.push_back(name + suffix);
  amr::CsvLog profiles(flow_->mesh(), output.folder / "profiles.csv", columns, {output.overwrite});
  for (std::size_t first = 0; const double height : heights(0.5, 0)) {
    std::vector<double> row{height};
    for (const auto* sums : {&means_, &variances_})
      for (int quantity = 0; quantity < quantities; ++quantity) row.push_back((*sums)[first + quantity] / duration_);
    profiles.write(row);
    first += quantities;
  }
  amr::CsvLog fluxes(flow_->mesh(), output.folder / "heat_flux.csv", {"height", "heat_flux"}, {output.overwrite});
  for (std::size_t face = 0; const double height : heights(0, 1))
    fluxes.write({height, heat_flux_[face++] / duration_});
}

template <int D>
void Averages<D>::write_map(const amr::app::Output& output) const {
  amr::Slice map = street_of(flow_->fields().fluid);
  const std::vector<double> air = std::exchange(map.values, map_);
  map.components = quantities;
  for (std::size_t at = 0; at < map_.size(); ++at) {
    const double share = air[at / quantities];
    map.values[at] = share > 0.5 ? map_[at] / (share * duration_) : NAN;
  }

  std::vector<std::string> columns = names();
  columns.insert(columns.begin(), {"x", "y"});
  amr::CsvLog table(flow_->mesh(), output.folder / "map.csv", columns, {output.overwrite});
  auto point = map.values.begin();
  for (const double y : map.axes[1].positions)
    for (const double x : map.axes[0].positions) {
      std::vector<double> row{x, y};
      row.insert(row.end(), point, point + quantities);
      table.write(row);
      point += quantities;
    }
  const bool is_thermal = flow_->settings().is_thermal();
  amr::write_png(output.folder / "map.png", map,
                 {.pixels = output.pixels,
                  .component = is_thermal ? D : 0,
                  .outline_blocks = false,
                  .arrows = {{0, 1}},
                  .nan_colour = building_colour,
                  .overwrite = output.overwrite,
                  .title = fmt::format("Mean {} from {:.4g} to {:.4g} s", is_thermal ? "wind and temperature" : "wind",
                                       flow_->settings().time.average_from, last_time_),
                  .length_unit = "m",
                  .value_unit = is_thermal ? "K" : "m/s",
                  .arrow_unit = "m/s",
                  .value_name = is_thermal ? "potential temperature" : "velocity along x"});
}

template <int D>
void Averages<D>::write(const amr::app::Output& output) const {
  write_profiles(output);
  write_map(output);
  if constexpr (D == 3) {
    if (streets_.empty()) return;
    std::vector<double> means = streets_;
    for (double& mean : means) mean /= duration_;
    write_street_maps(flow_->mesh(), flow_->site(), means, output);
  }
}

template <int D>
std::vector<amr::Kept> Averages<D>::kept() {
  std::vector<amr::Kept> list{{"last sample", last_time_},
                              {"averaged time", duration_},
                              {"means", means_},
                              {"variances", variances_},
                              {"map", map_},
                              {"heat flux", heat_flux_}};
  if (flow_->surfaces() != nullptr) list.emplace_back("mean streets", streets_);
  return list;
}

template class Averages<2>;
template class Averages<3>;

}  // namespace les
