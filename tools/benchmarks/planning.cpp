// What each rank of a large job would do at a regrid, computed for one rank after another.
#include <malloc.h>
#include <omp.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <memory>
#include <numeric>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "cases.hpp"
#include "field/mesh_state.hpp"
#include "race.hpp"
#include "resident.hpp"

namespace bench {
namespace {

using namespace amr::detail;

constexpr int job_ranks = 4096;
constexpr int every_timed_rank = 16;
const Domain domain{.dimensions = 3, .blocks = {64, 64, 64}, .block_cells_log2 = 3, .levels = 4, .max_edge_log2 = 3};
constexpr double moved_centre = 0.5035;

/// Near a sphere. The margin keeps blocks that touch within one level of each other.
bool splits(const Node& node, double centre) {
  const double size = 1.0 / domain.nodes(0, node.depth);
  const auto along = [&](int axis) { return (node.position[axis] + 0.5) * size; };
  const double distance = std::abs(std::hypot(along(0) - centre, along(1) - 0.5, along(2) - 0.5) - 0.3);
  return node.depth < domain.greatest_depth() && distance < 0.022 + (2.6 * size);
}

/// One rank of the job. Each gathering gives what all ranks gave to it in earlier passes. The first that has no such
/// answer yet notes this rank's part, and throws `Unanswered`.
class ReplayedComm final : public Comm {
 public:
  struct Unanswered {};
  struct Record {
    std::vector<std::vector<std::byte>> answers;
    std::vector<std::byte> next;
  };

  ReplayedComm(int rank, Record& record, std::size_t first = 0)
      : Comm(rank, job_ranks), record_(&record), gatherings_(first) {}

 private:
  void gather_bytes(std::span<const std::byte> own, const MakeRoom& make_room) override {
    if (gatherings_ == record_->answers.size()) {
      record_->next.insert(record_->next.end(), own.begin(), own.end());
      throw Unanswered();
    }
    const std::vector<std::byte>& answer = record_->answers[gatherings_++];
    std::ranges::copy(answer, make_room(answer.size()).begin());
  }

  Record* record_;
  std::size_t gatherings_;
};

class LargeJob {
 public:
  /// With the marks that follow the sphere's move.
  std::unique_ptr<MeshState> mesh_of(int rank) {
    auto mesh =
        std::make_unique<MeshState>(select_backend(amr::Device::cpu), std::make_shared<ReplayedComm>(rank, record_),
                                    forest_.changed({}), partition_);
    for (const Block& block : mesh->layout().blocks()) {
      const Node node = domain.node_of(block);
      if (splits(node, moved_centre)) mesh->mark(block, Mark::refine);
      if (node.depth > 0 && !splits(ancestor(node, node.depth - 1), moved_centre)) mesh->mark(block, Mark::coarsen);
    }
    return mesh;
  }

  /// Goes through all ranks once for each gathering of a regrid. Returns the blocks that it changes.
  std::int64_t record_regrid() {
    Changes changes;
    record([&](int rank) {
      const auto mesh = mesh_of(rank);
      changes = find_changes(mesh->layout(), mesh->gather_marks(), {}, mesh->comm());
    });
    const Forest next = forest_.changed(changes);
    record([&, first = record_.answers.size()](int rank) {
      ReplayedComm comm(rank, record_, first);
      static_cast<void>(partition_.rebalanced(next, comm));
    });
    return std::ssize(changes.rises) + (domain.children() * std::ssize(changes.drops));
  }

  [[nodiscard]] std::int64_t blocks() const { return forest_.leaf_count(); }

 private:
  template <class Work>
  void record(Work work) {
    for (;; record_.answers.push_back(std::exchange(record_.next, {})))
      for (int rank = 0; rank < job_ranks; ++rank) try {
          return work(rank);
        } catch (const ReplayedComm::Unanswered&) {  // NOLINT(bugprone-empty-catch): it has given its part
        }
  }

  Forest forest_{domain, [](const Node& node) { return node.depth + (splits(node, 0.5) ? 1 : 0); }};
  Partition partition_{forest_, job_ranks};
  ReplayedComm::Record record_;
};

void print_spread(const char* title, const std::vector<double>& each, const char* target = "") {
  fmt::print("  {:<61} {:9.1f} on average, {:.1f} at most{}\n", title,
             std::reduce(each.begin(), each.end()) / static_cast<double>(each.size()), std::ranges::max(each), target);
}

const HaloBufferPlan& plan_seven_points(MeshState& mesh) {
  Footprint star{.lower = {-1, -1, -1}, .upper = {1, 1, 1}};
  for (const int step : {-1, 1})
    for (const int direction :
         {direction_number(step, 0, 0), direction_number(0, step, 0), direction_number(0, 0, step)})
      star.directions |= 1U << direction;
  return mesh.planned().plans({}).halo_buffers(mesh.layout().whole(), star);
}

/// The most that the work adds to the resident set.
template <class Work>
double peak_mebibytes(Work work) {
  malloc_trim(0);
  std::ofstream("/proc/self/clear_refs") << 5;
  const double before = resident_kibibytes("VmRSS:");
  work();
  return (resident_kibibytes("VmHWM:") - before) / 1024;
}

}  // namespace

void planning() {
  omp_set_num_threads(1);
  LargeJob job;
  const auto changed = static_cast<double>(job.record_regrid());
  fmt::print("a shell in {} blocks of 8^3 on {} ranks, of which a regrid changes {:.1f}%\n", job.blocks(), job_ranks,
             100 * changed / static_cast<double>(job.blocks()));

  std::vector<double> memory;
  for (int rank = 0; rank < job_ranks; rank += every_timed_rank)
    memory.push_back(peak_mebibytes([&] { job.mesh_of(rank)->regrid({}); }));
  std::vector<double> blocks;
  std::vector<double> regrids;
  std::vector<double> plans;
  std::vector<double> plan_memory;
  std::vector<double> kibibytes;
  std::vector<double> neighbours;
  for (int rank = 0; rank < job_ranks; rank += every_timed_rank) {
    const auto mesh = job.mesh_of(rank);
    regrids.push_back(1e3 * seconds_of([&] { mesh->regrid({}); }));
    plans.push_back(1e3 * seconds_of([&] { plan_seven_points(*mesh); }));
    const Plan& plan = plan_seven_points(*mesh).plan;
    plan_memory.push_back(
        static_cast<double>((plan.list().job_count + plan.late_list().job_count) * sizeof(amr::detail::Job)) / 0x1p20);
    kibibytes.push_back(static_cast<double>(plan.traffic().inbox_size * sizeof(double)) / 1024);
    neighbours.push_back(static_cast<double>(plan.traffic().wanted.size()));
    blocks.push_back(static_cast<double>(mesh->layout().blocks().size()));
  }
  print_spread("blocks on a rank", blocks);
  print_spread("ms for its part of the regrid", regrids, "  target 5");
  print_spread("MiB for the mesh, at its peak in the regrid", memory, "  target 10");
  print_spread("ms to plan the halos of a 7-point stencil", plans);
  print_spread("MiB for that plan", plan_memory);
  print_spread("KiB that it receives for that stencil of doubles", kibibytes);
  print_spread("ranks that it receives from", neighbours);
}

}  // namespace bench
