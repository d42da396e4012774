#include <omp.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstring>
#include <functional>
#include <limits>
#include <string>
#include <vector>

#include "cases.hpp"
#include "one_pass_kernels.amr.hpp"
#include "race.hpp"

namespace bench {
namespace {

constexpr int pass_block_edge = 64;
constexpr int pass_rounds = 21;

amr::Mesh<2> uniform_square(int edge) {
  return amr::Mesh<2>({.blocks = {edge / pass_block_edge, edge / pass_block_edge}, .block_cells = pass_block_edge});
}

/// Sets `field` to a function of a wave that lies within ±1 and slopes in every direction.
template <class T, class Function>
void fill_from_wave(amr::Field<T, 2>& field, int edge, Function value) {
  std::vector<double> sines(edge);
  for (int i = 0; i < edge; ++i) sines[i] = std::sin(0.1 * i);
  std::vector<T> values;
  values.reserve(static_cast<std::size_t>(edge) * edge);
  for (const double y : sines)
    for (const double x : sines) values.push_back(value(x * y));
  field.from_array(values, 0);
}

/// Each launch starts from the same input, so every round does the same work.
Contestant one_launch(int edge, const std::function<void()>& launch) {
  return [edge, launch] {
    launch();
    return 1.0 * edge * edge;
  };
}

/// `result` is cleared first, so that a contestant cannot pass on what another wrote.
template <class T>
std::vector<T> result_of(const Contestant& contestant, amr::Field<T, 2>& result) {
  result = amr::Field<T, 2>(result, result.name());
  contestant();
  return result.to_array(0);
}

struct Ways {
  Contestant plain;
  Contestant face_fields;
  Contestant one_pass;
};

template <class T>
void require_same_bits(const std::string& title, const Ways& ways, amr::Field<T, 2>& result) {
  const std::vector<T> expected = result_of(ways.plain, result);
  for (const Contestant& way : {ways.face_fields, ways.one_pass})
    require_agreement(std::memcmp(result_of(way, result).data(), expected.data(), expected.size() * sizeof(T)) == 0,
                      title);
}

void race_ways(const std::string& title, const Ways& ways) {
  for (const int threads : thread_counts()) {
    omp_set_num_threads(threads);
    race(title, 1.3, pass_rounds, ways.one_pass, ways.plain, "plain");
    race(title, 1.3, pass_rounds, ways.one_pass, ways.face_fields, "face fields");
  }
}

void race_gas() {
  const std::string title = "blast in one pass, 2048^2, blocks of 64^2";
  constexpr int edge = 2048;
  constexpr double gamma = 1.4;
  constexpr double ratio = 0.05;
  amr::Mesh<2> mesh = uniform_square(edge);
  amr::Field<passes::Gas, 2> q(mesh, "q");
  amr::Field<passes::Gas, 2> next(q, "next");
  amr::Field<passes::Gas, 2> x(mesh, "x", {.centring = amr::face(0)});
  amr::Field<passes::Gas, 2> y(mesh, "y", {.centring = amr::face(1)});
  fill_from_wave(q, edge, [](double wave) { return passes::Gas{2 + wave, wave, 0.5 - wave, 4 + 2 * wave}; });

  const auto store_and_apply = [&] {
    passes::gas_store(q, x, y, gamma);
    passes::gas_apply(q, x, y, next, ratio);
  };
  const Ways ways{.plain = one_launch(edge, [&] { passes::gas_plain(q, next, gamma, ratio); }),
                  .face_fields = one_launch(edge, store_and_apply),
                  .one_pass = one_launch(edge, [&] { passes::gas_one_pass(q, next, gamma, ratio); })};
  require_same_bits(title, ways, next);
  race_ways(title, ways);
}

void race_crystal() {
  const std::string title = "dendrite in one pass, 4096^2, blocks of 64^2";
  constexpr int edge = 4096;
  const passes::Crystal model{.diffusivity = 2, .coupling = 3.2F, .anisotropy = 0.05F, .dt = 0.05F};
  amr::Mesh<2> mesh = uniform_square(edge);
  amr::Field<float, 2> phi(mesh, "phi");
  amr::Field<float, 2> u(phi, "u");
  amr::Field<float, 2> next_phi(phi, "next phi");
  amr::Field<float, 2> next_u(phi, "next u");
  amr::Field<float, 2> x(mesh, "x", {.centring = amr::face(0)});
  amr::Field<float, 2> y(mesh, "y", {.centring = amr::face(1)});
  fill_from_wave(phi, edge, [](double wave) { return static_cast<float>(wave); });
  fill_from_wave(u, edge, [](double wave) { return static_cast<float>((wave - 1) / 4); });

  const auto store_and_apply = [&] {
    passes::crystal_store(phi, x, y, model);
    passes::crystal_apply(phi, u, x, y, next_phi, next_u, model);
  };
  const Ways ways{.plain = one_launch(edge, [&] { passes::crystal_plain(phi, u, next_phi, next_u, model); }),
                  .face_fields = one_launch(edge, store_and_apply),
                  .one_pass = one_launch(edge, [&] { passes::crystal_one_pass(phi, u, next_phi, next_u, model); })};
  require_same_bits(title, ways, next_phi);
  require_same_bits(title, ways, next_u);
  race_ways(title, ways);
}

void race_exp() {
  const std::string title = "exp, double, 4096^2, blocks of 64^2";
  constexpr int edge = 4096;
  constexpr double activation = 10;
  amr::Mesh<2> mesh = uniform_square(edge);
  amr::Field<double, 2> temperature(mesh, "temperature");
  amr::Field<double, 2> rate(temperature, "rate");
  fill_from_wave(temperature, edge, [](double wave) { return 1.5 + wave; });

  const Contestant vector = one_launch(edge, [&] { passes::rate_vector(temperature, rate, activation); });
  const Contestant scalar = one_launch(edge, [&] { passes::rate_scalar(temperature, rate, activation); });
  // The two are different algorithms, so they may round differently.
  const auto close = [](double a, double b) {
    return std::abs(a / b - 1) <= 3 * std::numeric_limits<double>::epsilon();
  };
  require_agreement(std::ranges::equal(result_of(vector, rate), result_of(scalar, rate), close), title);
  for (const int threads : thread_counts()) {
    omp_set_num_threads(threads);
    race(title, 2, pass_rounds, vector, scalar, "scalar");
  }
}

}  // namespace

void one_pass() {
  race_gas();
  race_crystal();
  race_exp();
}

}  // namespace bench
