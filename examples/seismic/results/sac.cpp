#include "seismic/results/sac.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <numeric>
#include <set>
#include <vector>

namespace seismic {
namespace {

constexpr int undefined = -12345;

/// Where the header has its reals, and then its integers, under the format's own names.
enum Real : std::uint8_t {
  delta = 0,
  depmin = 1,
  depmax = 2,
  b = 5,
  e = 6,
  o = 7,
  stla = 31,
  stlo = 32,
  stel = 33,
  stdp = 34,
  evla = 35,
  evlo = 36,
  evdp = 38,
  mag = 39,
  user0 = 40,
  user1 = 41,
  user2 = 42,
  dist = 50,
  az = 51,
  baz = 52,
  depmen = 56,
  cmpaz = 57,
  cmpinc = 58
};
enum Integer : std::uint8_t {
  nzyear = 0,
  nzjday = 1,
  nzhour = 2,
  nzmin = 3,
  nzsec = 4,
  nzmsec = 5,
  nvhdr = 6,
  npts = 9,
  iftype = 15,
  idep = 16,
  iztype = 17,
  leven = 35,
  lpspol = 36,
  lovrok = 37,
  lcalda = 38
};

void append(std::string& bytes, const auto& numbers) {
  bytes.append(reinterpret_cast<const char*>(numbers.data()), std::span(numbers).size_bytes());
}

/// The station comes first, the event takes two words of 8, and the component is the 21st.
std::string words(const std::string& name, const std::string& component) {
  std::string all = fmt::format("{:8}{:<16}", name, undefined);
  for (int word = 3; word < 24; ++word)
    all += word == 20 ? fmt::format("{:8}", component) : fmt::format("{:<8}", undefined);
  return all;
}

/// At most 8 ASCII letters of each name. Where two would be the same, the later ends in a tilde and a number.
std::vector<std::string> sac_names(std::span<const Station> stations) {
  constexpr std::size_t longest = 8;
  std::vector<std::string> names;
  for (const Station& station : stations) {
    names.push_back(station.name.substr(0, longest));
    // A reader drops the spaces that pad a name.
    std::ranges::replace_if(names.back(), [](unsigned char letter) { return letter <= ' ' || letter > '~'; }, '_');
  }
  std::set<std::string> used(names.begin(), names.end());
  std::set<std::string> given;
  for (std::string& name : names) {
    if (given.insert(name).second) continue;
    const std::string start = name;
    for (int number = 2; !used.insert(name).second; ++number)
      name = fmt::format("{:.{}}~{}", start, longest - 1 - std::to_string(number).size(), number);
  }
  return names;
}

std::array<std::int32_t, 40> integers_of(const Settings& settings, Motion motion, std::size_t samples) {
  constexpr int time_series = 1;
  constexpr int nanometres = 6;
  constexpr int from_beginning = 9;
  const auto day = std::chrono::floor<std::chrono::days>(settings.origin);
  const std::chrono::year year = std::chrono::year_month_day(day).year();
  const std::chrono::hh_mm_ss time(settings.origin - day);
  std::array<std::int32_t, 40> integers{};  // with the flags at 0
  std::fill(&integers[nvhdr], &integers[leven], undefined);
  for (const auto& [place, value] : std::initializer_list<std::pair<Integer, std::int64_t>>{
           {nzyear, int{year}},
           {nzjday, (day - std::chrono::sys_days(year / 1 / 1)).count() + 1},
           {nzhour, time.hours().count()},
           {nzmin, time.minutes().count()},
           {nzsec, time.seconds().count()},
           {nzmsec, time.subseconds().count()},
           {nvhdr, 6},
           {npts, samples},
           {iftype, time_series},
           {idep, nanometres + static_cast<int>(motion)},
           {iztype, from_beginning},
           {leven, 1},
           {lpspol, 1},
           {lovrok, 1},
           {lcalda, settings.geography && !settings.sources.empty()}})
    integers[place] = static_cast<std::int32_t>(value);
  return integers;
}

double bearing(double degrees) { return degrees - (360 * std::floor(degrees / 360)); }

}  // namespace

SacWriter::SacWriter(const Settings& settings) : settings_(&settings), names_(sac_names(settings.stations)) {
  if (!settings.sources.empty()) hypocentre_ = &*std::ranges::min_element(settings.sources, {}, &Earthquake::start);
  for (const Earthquake& source : settings.sources) moment_ += scalar_moment(source.moment);
}

std::string SacWriter::bytes(const Seismograms& seismograms, std::size_t number, int axis) const {
  const std::vector<double> trace = seismograms.trace(number, axis);
  std::vector<float> samples(trace.size());
  std::ranges::transform(trace, samples.begin(),
                         [&](double v) { return static_cast<float>((axis == 2 ? -1e9 : 1e9) * v); });
  const auto count = static_cast<double>(samples.size());
  const Station& station = seismograms.stations[number];
  const auto [x, y, z] = station.position;
  const double surface = station.is_in_water ? 0 : settings_->earth.ground_at(x, y);
  const std::optional<Geography>& geography = settings_->geography;
  const double azimuth = geography ? geography->azimuth() : 0;

  std::array<float, 70> reals{};
  reals.fill(undefined);
  const auto set = [&](std::initializer_list<std::pair<Real, double>> values) {
    for (const auto& [place, value] : values) reals[place] = static_cast<float>(value);
  };
  set({{delta, seismograms.interval},
       {depmin, std::ranges::min(samples)},
       {depmax, std::ranges::max(samples)},
       {b, 0},
       {e, (count - 1) * seismograms.interval},
       {stel, 0 - surface},
       {stdp, z - surface},
       {user0, x},
       {user1, y},
       {user2, z},
       {depmen, std::accumulate(samples.begin(), samples.end(), 0.0) / count},
       {cmpaz, axis == 2 ? 0 : bearing(azimuth + (90 * axis))},
       {cmpinc, axis == 2 ? 0 : 90}});
  if (geography) set({{stlo, geography->to_degrees(x, y).longitude}, {stla, geography->to_degrees(x, y).latitude}});
  if (moment_ > 0) set({{mag, magnitude_of_moment(moment_)}});
  if (hypocentre_ != nullptr) {
    const auto [north, east, depth] = hypocentre_->position;
    const double towards = azimuth + (std::atan2(y - east, x - north) * 180 / std::numbers::pi);
    set({{o, hypocentre_->start},
         {evdp, depth / 1000},
         {dist, std::hypot(x - north, y - east) / 1000},
         {az, bearing(towards)},
         {baz, bearing(towards + 180)}});
    if (geography)
      set({{evlo, geography->to_degrees(north, east).longitude}, {evla, geography->to_degrees(north, east).latitude}});
  }

  std::string bytes;
  append(bytes, reals);
  append(bytes, integers_of(*settings_, seismograms.motion, samples.size()));
  bytes += words(names_[number], {"UVA"[static_cast<int>(seismograms.motion)], (azimuth == 0 ? "NEZ" : "12Z")[axis]});
  append(bytes, samples);
  return bytes;
}

}  // namespace seismic
