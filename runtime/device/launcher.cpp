#include "device/launcher.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <initializer_list>
#include <string_view>

namespace amr::detail {
namespace {

std::optional<int> first_variable(std::initializer_list<const char*> names) {
  for (const char* name : names)
    if (const char* value = std::getenv(name)) return std::max(0, std::atoi(value));
  return std::nullopt;
}

}  // namespace

std::optional<int> launched_ranks() {
  // A plain batch script has SLURM_NTASKS too, so only a step's count shows that srun was used.
  if (const auto count = first_variable({"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"})) return count;
  const auto rank = first_variable({"PMIX_RANK", "PMI_RANK"});
  return rank ? std::optional(*rank + 1) : std::nullopt;
}

int rank_on_node() {
  return first_variable({"OMPI_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID", "PMI_LOCAL_RANK", "SLURM_LOCALID"})
      .value_or(0);
}

int ranks_on_node() {
  if (const auto count = first_variable({"OMPI_COMM_WORLD_LOCAL_SIZE", "MPI_LOCALNRANKS", "PMI_LOCAL_SIZE"}))
    return std::max(1, *count);
  // Slurm's "4(x2),3" means 4 tasks on each of the first two nodes, and 3 on the third.
  const char* counts = std::getenv("SLURM_STEP_TASKS_PER_NODE");
  for (long node = first_variable({"SLURM_NODEID"}).value_or(0); counts != nullptr;) {
    char* end = nullptr;
    const long tasks = std::strtol(counts, &end, 10);
    node -= std::string_view(end).starts_with("(x") ? std::strtol(end + 2, &end, 10) : 1;
    if (node < 0) return static_cast<int>(std::max(1L, tasks));
    counts = std::strchr(end, ',');
    if (counts != nullptr) ++counts;
  }
  return 1;
}

}  // namespace amr::detail
