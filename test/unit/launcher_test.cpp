// How many threads a process takes.
#include <gtest/gtest.h>

#include <cstdlib>
#include <utility>

#include "device/cpu/crowding.hpp"
#include "device/launcher.hpp"

namespace unit {
namespace {

using std::chrono::milliseconds;

TEST(Launcher, ReadsSlurmsTasksOfEachNode) {
  setenv("SLURM_STEP_TASKS_PER_NODE", "4(x2),3,16(x10)", 1);
  for (const auto& [node, tasks] : {std::pair("0", 4), {"1", 4}, {"2", 3}, {"3", 16}, {"12", 16}, {"13", 1}}) {
    setenv("SLURM_NODEID", node, 1);
    EXPECT_EQ(amr::detail::ranks_on_node(), tasks) << node;
  }
  unsetenv("SLURM_STEP_TASKS_PER_NODE");
  unsetenv("SLURM_NODEID");
}

TEST(Crowding, TakesFewerThreadsOnlyWhileTheyStall) {
  amr::detail::Crowding crowding;
  auto now = amr::detail::Crowding::Clock::now();
  const auto run = [&](int regions, milliseconds busy, milliseconds stall, int cores) {
    for (int region = 0; region < regions; ++region) {
      const int taken = crowding.threads(8, now);
      const auto start = std::exchange(now, now + busy + (taken > cores ? stall : milliseconds(0)));
      crowding.note(taken, start, now, busy);
    }
    return crowding.threads(8, now);
  };
  EXPECT_EQ(run(100, milliseconds(10), milliseconds(3), 0), 8);
  EXPECT_EQ(run(100, milliseconds(1), milliseconds(6), 2), 2);
  EXPECT_EQ(run(3000, milliseconds(1), milliseconds(6), 8), 8);
}

}  // namespace
}  // namespace unit
