#include "race.hpp"

#include <omp.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>
#include <stdexcept>

#include <fmt/core.h>

namespace bench {
namespace {

double cells_per_second(const Contestant& contestant) {
  const auto start = std::chrono::steady_clock::now();
  const double cells = contestant();
  return cells / std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

std::array<double, 3> quartiles(std::vector<double> values) {
  std::ranges::sort(values);
  const std::size_t last = values.size() - 1;
  return {values[last / 4], values[last / 2], values[last - (last / 4)]};
}

}  // namespace

std::vector<int> thread_counts() {
  static const int all = omp_get_max_threads();
  return all > 1 ? std::vector{1, all} : std::vector{1};
}

Contestant fastest(const std::vector<Contestant>& tunings) {
  std::vector<std::vector<double>> speeds(tunings.size());
  for (int round = 0; round < 5; ++round)
    for (std::size_t i = 0; i < tunings.size(); ++i) speeds[i].push_back(cells_per_second(tunings[i]));
  const auto best = std::ranges::max_element(speeds, {}, [](const auto& runs) { return quartiles(runs)[1]; });
  return tunings[best - speeds.begin()];
}

void race(const std::string& title, double target, int rounds, const Contestant& product, const Contestant& flat) {
  std::vector<double> ratios;
  std::vector<double> flat_speeds;
  for (int round = 0; round < rounds; ++round) {
    flat_speeds.push_back(cells_per_second(flat));
    ratios.push_back(cells_per_second(product) / flat_speeds.back());
  }
  const auto [low, median, high] = quartiles(ratios);
  fmt::print("{:<52} {:>2} thread{} {:5.2f} of flat ({:.2f} to {:.2f}; flat {:4.0f} Mcell/s){}\n", title,
             omp_get_max_threads(), omp_get_max_threads() > 1 ? "s" : " ", median, low, high,
             quartiles(flat_speeds)[1] / 1e6,
             target > 0 ? fmt::format("  target {:.2f}{}", target, median < target ? ", missed" : "") : "");
  std::fflush(stdout);
}

void require_agreement(bool agree, const std::string& title) {
  if (!agree) throw std::runtime_error(title + ": the product and the flat loop disagree");
}

}  // namespace bench
