// What mpirun and srun tell a process through its environment.
#pragma once

#include <optional>

namespace amr::detail {

/// The ranks of the job, if a launcher started this process. If it does not say, the least that there can be.
std::optional<int> launched_ranks();
/// This process's number among those on its machine, and how many they are.
int rank_on_node();
int ranks_on_node();

}  // namespace amr::detail
