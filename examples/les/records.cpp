#include "les/records.hpp"

#include <algorithm>
#include <cmath>
#include <sstream>

#include "les/radiation/street_maps.hpp"

namespace les {
namespace {

using amr::app::print_figure;

/// Those of `street_names` that a station records.
constexpr std::array<std::size_t, 2> felt{1, 2};

}  // namespace

template <int D>
Records<D>::Records(Flow<D>& flow, const amr::app::Output& output) : flow_(&flow) {
  const auto open = [&](std::optional<amr::CsvLog>& log, const char* name, std::vector<std::string> columns) {
    columns.insert(columns.begin(), "time");
    log.emplace(flow.mesh(), output.folder / name, columns, amr::FileOptions{output.overwrite});
    files_.emplace_back(name);
  };
  if (flow.surfaces() != nullptr) open(energy_, "energy.csv", {budget_names.begin(), budget_names.end()});
  if (flow.moisture() != nullptr) open(water_, "water.csv", {"vapour", "cloud", "rain", "rain_rate", "fallen"});
  std::vector<std::string> columns;
  std::istringstream names(flow.site().station_names);
  for (std::string name; std::getline(names, name);) {
    for (const Field<D>* field : observed()) columns.push_back(name + '_' + field->name());
    for (const std::size_t quantity : felt)
      if (energy_) columns.push_back(name + '_' + street_names[quantity]);
  }
  if (!columns.empty()) open(stations_, "stations.csv", columns);
}

template <int D>
std::vector<const Field<D>*> Records<D>::observed() const {
  const Fields<D>& f = flow_->fields();
  std::vector<const Field<D>*> fields{&f.velocity.front(), &f.velocity[1], &f.velocity[2], &f.theta.now};
  if (flow_->settings().source) fields.push_back(&f.scalar.now);
  if (f.water) fields.push_back(&f.water->front().now);
  return fields;
}

template <int D>
std::vector<double> Records<D>::at_stations() const {
  const Grid& grid = flow_->settings().grid;
  const std::vector<double>& numbers = flow_->site().stations;
  std::vector<std::array<double, D>> positions(numbers.size() / 3);
  for (std::size_t at = 0; at < positions.size(); ++at) std::copy_n(&numbers[3 * at], D, positions[at].begin());
  std::vector<std::vector<double>> values;
  for (const Field<D>* field : observed()) values.push_back(field->at(positions));
  std::vector row{flow_->time()};
  for (std::size_t at = 0; at < positions.size(); ++at) {
    for (const std::vector<double>& of_field : values) row.push_back(of_field[at]);
    const std::size_t column = grid.column_at(positions[at][0], positions[at][1]);
    for (const std::size_t quantity : felt)
      if (energy_) row.push_back(flow_->surfaces()->streets()[(column * street_names.size()) + quantity] - freezing);
  }
  return row;
}

template <int D>
void Records<D>::add_rows() {
  if (const Surfaces* surfaces = flow_->surfaces(); energy_ && surfaces->until() > recorded_until_) {
    std::vector row{recorded_until_ = surfaces->until()};
    row.insert(row.end(), surfaces->budget().begin(), surfaces->budget().end());
    energy_->write(row);
  }
  if (water_) {
    const Water water = flow_->moisture()->water();
    water_->write({flow_->time(), water.vapour, water.cloud, water.rain, 3600 * water.rain_rate, water.fallen});
    peaks_ = {std::max(peaks_[0], water.cloud), std::max(peaks_[1], 3600 * water.rain_rate)};
  }
  if (stations_) stations_->write(at_stations());
}

template <int D>
void Records<D>::print_figures() {
  for (std::size_t at = 0; energy_ && at < budget_names.size(); ++at) {
    std::string name = budget_names[at];
    std::ranges::replace(name, '_', ' ');
    if (const double value = flow_->surfaces()->budget()[at]; std::isfinite(value)) print_figure(name, value);
  }
  if (!water_) return;
  const Water water = flow_->moisture()->water();
  print_figure("peak cloud water", peaks_[0]);
  print_figure("peak rain", peaks_[1]);
  print_figure("total rain", water.fallen);
  print_figure("water drift", water.drift);
}

template <int D>
std::vector<amr::Kept> Records<D>::kept() {
  std::vector<amr::Kept> list;
  if (energy_) list.insert(list.end(), {{"energy table", *energy_}, {"recorded until", recorded_until_}});
  if (water_) list.insert(list.end(), {{"water table", *water_}, {"peaks of water", peaks_}});
  if (stations_) list.emplace_back("station table", *stations_);
  return list;
}

template class Records<2>;
template class Records<3>;

}  // namespace les
