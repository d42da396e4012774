#pragma once

#include <concepts>

#include <amr/chain.hpp>
#include <amr/mesh.hpp>

namespace amr::app {

/// Runs the kernels of one time step. On a GPU they form a chain, whose launches are replayed as one CUDA graph.
/// Regrids belong outside, since they change what is launched.
template <int D>
void time_step(const Mesh<D>& mesh, const std::invocable auto& kernels) {
  if (mesh.device() != Device::cpu)
    chain(kernels);
  else
    kernels();
}

}  // namespace amr::app
