#include "race.hpp"

#include <omp.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>
#include <stdexcept>
#include <utility>

#include <fmt/format.h>

namespace bench {
namespace {

struct Lap {
  double cells;
  double seconds;
  [[nodiscard]] double speed() const { return cells / seconds; }
};

Lap time_lap(const Contestant& contestant) {
  double cells = 0;
  const double seconds = seconds_of([&] { cells = contestant(); });
  return {cells, seconds};
}

std::array<double, 3> quartiles(std::vector<double> values) {
  std::ranges::sort(values);
  const std::size_t last = values.size() - 1;
  return {values[last / 4], values[last / 2], values[last - (last / 4)]};
}

void report(const std::string& title, double target, const Outcome& outcome, const std::string& rival) {
  const auto [low, share, high] = outcome.shares;
  const int threads = omp_get_max_threads();
  fmt::print("{:<52} {:<10} {:5.2f} of {} ({:.2f} to {:.2f}; {} {:4.0f} Mcell/s){}\n", title,
             fmt::format("{:>2} thread{}", threads, threads > 1 ? "s" : ""), share, rival, low, high, rival,
             outcome.flat_speed / 1e6,
             target > 0 ? fmt::format("  target {:.2f}{}", target, share < target ? ", missed" : "") : "");
  std::fflush(stdout);
}

}  // namespace

std::vector<int> thread_counts() {
  static const int all = omp_get_max_threads();
  return all > 1 ? std::vector{1, all} : std::vector{1};
}

double seconds_of(const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

double median(std::vector<double> values) { return quartiles(std::move(values))[1]; }

double median_speed(int rounds, const Contestant& contestant) {
  std::vector<double> speeds(rounds);
  for (double& speed : speeds) speed = time_lap(contestant).speed();
  return quartiles(speeds)[1];
}

Contestant fastest(const std::vector<Contestant>& tunings) { return tunings[fastest_index(tunings)]; }

std::size_t fastest_index(const std::vector<Contestant>& tunings) {
  std::vector<std::vector<double>> speeds(tunings.size());
  for (int round = 0; round < 5; ++round)
    for (std::size_t i = 0; i < tunings.size(); ++i) speeds[i].push_back(time_lap(tunings[i]).speed());
  const auto best = std::ranges::max_element(speeds, {}, [](const auto& runs) { return quartiles(runs)[1]; });
  return best - speeds.begin();
}

Outcome alternate(int rounds, const Contestant& product, const Contestant& flat,
                  const std::function<void()>& before_round) {
  std::vector<double> ratios;
  std::vector<double> flat_speeds;
  for (int round = 0; round < rounds; ++round) {
    if (before_round) before_round();
    flat_speeds.push_back(time_lap(flat).speed());
    ratios.push_back(time_lap(product).speed() / flat_speeds.back());
  }
  return {quartiles(ratios), median(flat_speeds)};
}

void race(const std::string& title, double target, int rounds, const Contestant& product, const Contestant& flat,
          const std::string& rival, const std::function<void()>& before_round) {
  report(title, target, alternate(rounds, product, flat, before_round), rival);
}

void require_agreement(bool agree, const std::string& title) {
  if (!agree) throw std::runtime_error(title + ": the contestants disagree");
}

}  // namespace bench
