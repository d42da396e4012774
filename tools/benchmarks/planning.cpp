// What each rank of a large job would work out at a regrid, computed for one rank after another.
#include <algorithm>
#include <chrono>
#include <cmath>
#include <numeric>
#include <vector>

#include <fmt/core.h>

#include "cases.hpp"
#include "halo/exchange.hpp"
#include "halo/plans.hpp"
#include "mesh/new_levels.hpp"
#include "mesh/partition.hpp"

namespace bench {
namespace {

using namespace amr::detail;

constexpr int job_ranks = 4096;
constexpr Domain million_blocks{.dimensions = 3, .blocks = {100, 100, 100}, .block_cells_log2 = 3, .levels = 3};

template <class Work>
double milliseconds(Work work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

double mean_of(const std::vector<double>& each) {
  return std::reduce(each.begin(), each.end()) / static_cast<double>(each.size());
}

void print_spread(const char* title, const std::vector<double>& each) {
  fmt::print("  {:<61} {:9.1f} on average, {:.1f} at most\n", title, mean_of(each), std::ranges::max(each));
}

std::vector<Mark> marks_of_shell() {
  std::vector<Mark> marks(million_blocks.block_count());
  for (int number = 0; Mark & mark : marks) {
    const auto [x, y, z] = million_blocks.position(number++);
    mark = std::abs(std::hypot(x - 49.5, y - 49.5, z - 49.5) - 30) < 3 ? Mark::refine : Mark::coarsen;
  }
  return marks;
}

Footprint seven_points() {
  Footprint star{.lower = {-1, -1, -1}, .upper = {1, 1, 1}};
  for (const int step : {-1, 1})
    for (const int direction :
         {direction_number(step, 0, 0), direction_number(0, step, 0), direction_number(0, 0, step)})
      star.directions |= 1U << direction;
  return star;
}

}  // namespace

void planning() {
  Backend& backend = select_backend(amr::Device::cpu);
  const std::vector<int> curve = blocks_along_curve(million_blocks);
  const std::vector<Mark> marks = marks_of_shell();
  std::vector<std::int8_t> levels = new_levels(million_blocks, std::vector<std::int8_t>(marks.size()), marks, {});
  std::vector<int> owners;
  const double shared = milliseconds([&] {
    levels = new_levels(million_blocks, levels, marks, {});
    owners = choose_owners(million_blocks, curve, levels, job_ranks);
  });

  std::vector<double> cells;
  std::vector<double> kibibytes(job_ranks);
  std::vector<double> neighbours;
  std::vector<double> ordering;
  std::vector<double> own_plans;
  std::vector<std::vector<std::vector<Request>>> asked_of(job_ranks);
  // The second pass packs what the first has requested.
  for (const bool packs : {false, true})
    for (int rank = 0; rank < job_ranks; ++rank) {
      Assignment assignment{levels, owners, rank};
      std::optional<Layout> layout;
      const double to_order = milliseconds([&] { layout.emplace(backend, million_blocks, std::move(assignment)); });
      Plans plans(backend, *layout, layout->whole(), {});
      if (packs) {
        own_plans[rank] += milliseconds([&] {
          for (const auto& requests : asked_of[rank]) plan_packing(backend, {&plans.storage()}, requests);
        });
        continue;
      }
      own_plans.push_back(milliseconds([&] { plans.halo_buffers(layout->whole(), seven_points()); }));
      Traffic& traffic = plans.halo_buffers(layout->whole(), seven_points()).plan.traffic();
      for (auto& [owner, wanted] : traffic.wanted) {
        kibibytes[rank] += static_cast<double>(wanted.size * sizeof(double)) / 1024;
        asked_of[owner].push_back(std::move(wanted.requests));
      }
      cells.push_back(static_cast<double>(layout->whole().cells) / 1e3);
      neighbours.push_back(static_cast<double>(traffic.wanted.size()));
      ordering.push_back(shared + to_order);
    }

  const double imbalance = 100 * (std::ranges::max(cells) / mean_of(cells) - 1);
  fmt::print("{:<63} {:5.2f}% imbalance  target 5%{}\n", "a shell in 100^3 blocks of 8^3 to 32^3, on 4096 ranks",
             imbalance, imbalance >= 5 ? ", missed" : "");
  print_spread("thousands of cells on a rank", cells);
  print_spread("KiB that it receives for a 7-point stencil of doubles", kibibytes);
  print_spread("ranks that it receives from", neighbours);
  print_spread("ms for the levels, owners and order of all blocks", ordering);
  print_spread("ms for its own plans", own_plans);
}

}  // namespace bench
