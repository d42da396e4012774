// Chooses the ways in which a GPU may run a kernel. Its first launches then find the fastest.
#pragma once

#include <set>
#include <vector>

#include <amr/detail/cuda/ways.hpp>

#include "description.hpp"

namespace amrcc {

struct CudaWay {
  amr::detail::cuda::Way way;
  /// The thread blocks that a multiprocessor is to hold at once, which bounds the registers of a thread.
  int residents;
};

struct CudaWays {
  /// The first suits every mesh without layers, and in 3D one takes layers.
  std::vector<CudaWay> ways;
  /// What a way that shares keeps: all stages, or else these fields, in their order.
  std::vector<amr::detail::cuda::SharedBox> shared;
  std::set<const Parameter*> shared_fields;
};

/// A compact kernel has one way for each kind of mesh.
CudaWays choose_cuda_ways(const Function& function, bool compact);

}  // namespace amrcc
