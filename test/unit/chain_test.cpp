// A chain gives the bits of the same calls made one by one.
#include <gtest/gtest.h>
#include <omp.h>

#include <array>
#include <stdexcept>
#include <vector>

#include "chain_run.hpp"
#include "expect_error.hpp"

namespace unit {
namespace {

template <class T, int D>
void expect_same_bits(int seeds) {
  if (!runs_on_cpu()) seeds = 1;  // the size of the cache changes nothing there
  if (const char* scale = std::getenv("AMR_TEST_SCALE")) seeds = 1 + static_cast<int>(seeds * std::stod(scale));
  const int usual = omp_get_max_threads();
  for (int seed = 0; seed < seeds; ++seed) {
    omp_set_num_threads(std::array{1, 2, 3, 7}[seed % 4]);
    const std::size_t cache_bytes = std::array{1, 20'000, 100'000}[seed % 3];
    EXPECT_TRUE((ChainRun<T, D>(seed).results(30, cache_bytes) == ChainRun<T, D>(seed).results(30, 0)))
        << "seed " << seed;
  }
  omp_set_num_threads(usual);
}

TEST(Chain, GivesTheSameBitsIn2D) { expect_same_bits<double, 2>(60); }

TEST(Chain, GivesTheSameBitsIn3D) { expect_same_bits<float, 3>(20); }

class Chained : public testing::Test {
 protected:
  static void chain(const std::function<void()>& body) { amr::chain(body, {.cache_bytes = 1}); }

  amr::Mesh<2> mesh{{.blocks = {4, 4}, .levels = 2}};
  Field u{mesh, "u"};
};

TEST_F(Chained, CallsThatNeedResultsSeeThem) {
  chain([&] {
    add(u, 1);
    add(u, 2);
    EXPECT_EQ(least(u), 3);
    add(u, 4);
    EXPECT_EQ(u.at({0.5, 0.5}), 7);
    add(u, 8);
    mesh.refine({1, 1});
    mesh.regrid();
    for (int call = 0; call < 2000; ++call) add(u, 16);
    chain([&] { add(u, 32); });
  });
  EXPECT_EQ(u.to_array(1), std::vector<double>(std::size_t{64} * 64, 32047));
}

TEST_F(Chained, ArgumentsAndTablesAreCopied) {
  Field v(mesh, "v");
  chain([&] {
    std::vector<double> profile{1, 2};
    std::vector<Layer> layers{{2, 10}};
    stratify(u, profile, layers);
    profile = {5, 6};
    layers[0].kind = 20;
    stratify(v, profile, layers);
    profile.assign(2, -1);
  });
  EXPECT_EQ(std::vector({least(u), greatest(u), least(v), greatest(v)}), std::vector<double>({11, 12, 25, 26}));
}

TEST_F(Chained, FieldsAndMeshesMayEndWithinIt) {
  chain([&] {
    for (int round = 1; round <= 3; ++round) {
      Field passing(mesh, "passing");
      add(passing, round);
      average(passing, u);
    }
    Field other(amr::Mesh<2>({.blocks = {2, 2}}), "other");
    add(other, 1);
    add(other, 1);
  });
  EXPECT_EQ(least(u), 3);
}

TEST_F(Chained, AnErrorComesAtItsCallAndKeepsWhatWentBefore) {
  expect_error({"passed twice"}, [&] {
    chain([&] {
      add(u, 1);
      add(u, 2);
      average(u, u);
      add(u, 4);
    });
  });
  EXPECT_EQ(greatest(u), 3);
  expect_error({"chain", "no function"}, [] { amr::chain({}); });
}

}  // namespace
}  // namespace unit
