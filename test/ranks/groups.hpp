#pragma once

#include <mpi.h>

#include <functional>

#include <amr/ranks.hpp>

namespace ranks {

/// Splits the job into groups of `size` ranks and one of the rest, which all run `work`.
inline void in_groups_of(int size, const std::function<void(MPI_Comm)>& work) {
  MPI_Comm group = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, amr::rank() / size, 0, &group);
  work(group);
  MPI_Comm_free(&group);
}

}  // namespace ranks
