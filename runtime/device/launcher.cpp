#include "device/launcher.hpp"

#include <algorithm>
#include <cstdlib>
#include <initializer_list>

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
  return first_variable({"PMIX_RANK", "PMI_RANK"}) ? std::optional(1) : std::nullopt;
}

int rank_on_node() {
  return first_variable({"OMPI_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID", "PMI_LOCAL_RANK", "SLURM_LOCALID"})
      .value_or(0);
}

int ranks_on_node() {
  return std::max(1, first_variable({"OMPI_COMM_WORLD_LOCAL_SIZE", "MPI_LOCALNRANKS", "PMI_LOCAL_SIZE"}).value_or(1));
}

}  // namespace amr::detail
