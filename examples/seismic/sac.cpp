#include "seismic/sac.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdint>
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
  stdp = 34,
  user0 = 40,
  user1 = 41,
  depmen = 56,
  cmpaz = 57,
  cmpinc = 58
};
enum Integer : std::uint8_t {
  nzyear = 0,
  nzjday = 1,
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
std::string words(const std::string& name, int axis) {
  std::string all = fmt::format("{:8}{:<16}", name, undefined);
  for (int word = 3; word < 24; ++word)
    all += word == 20 ? fmt::format("V{:7}", "NEZ"[axis]) : fmt::format("{:<8}", undefined);
  return all;
}

}  // namespace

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

std::string as_sac(const Station& station, const std::string& name, int axis, double interval,
                   std::span<const double> velocity) {
  std::vector<float> samples(velocity.size());
  std::ranges::transform(velocity, samples.begin(),
                         [&](double v) { return static_cast<float>((axis == 2 ? -1e9 : 1e9) * v); });
  const auto count = static_cast<double>(samples.size());

  std::array<float, 70> reals{};
  reals.fill(undefined);
  for (const auto& [place, value] : std::initializer_list<std::pair<Real, double>>{
           {delta, interval},
           {depmin, std::ranges::min(samples)},
           {depmax, std::ranges::max(samples)},
           {b, 0},
           {e, (count - 1) * interval},
           {o, 0},
           {stdp, station.position[2]},
           {user0, station.position[0]},
           {user1, station.position[1]},
           {depmen, std::accumulate(samples.begin(), samples.end(), 0.0) / count},
           {cmpaz, axis == 1 ? 90 : 0},
           {cmpinc, axis == 2 ? 0 : 90}})
    reals[place] = static_cast<float>(value);

  constexpr int time_series = 1;
  constexpr int nanometres_per_second = 7;
  constexpr int from_origin = 11;
  std::array<std::int32_t, 40> integers{};  // with the time of day and the flags at 0
  std::fill(&integers[nvhdr], &integers[leven], undefined);
  for (const auto& [place, value] :
       std::initializer_list<std::pair<Integer, int>>{{nzyear, 1970},
                                                      {nzjday, 1},
                                                      {nvhdr, 6},
                                                      {npts, static_cast<int>(samples.size())},
                                                      {iftype, time_series},
                                                      {idep, nanometres_per_second},
                                                      {iztype, from_origin},
                                                      {leven, 1},
                                                      {lpspol, 1},
                                                      {lovrok, 1},
                                                      {lcalda, 0}})
    integers[place] = value;

  std::string bytes;
  append(bytes, reals);
  append(bytes, integers);
  bytes += words(name, axis);
  append(bytes, samples);
  return bytes;
}

}  // namespace seismic
