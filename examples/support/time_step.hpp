#pragma once

#include <amr/chain.hpp>
#include <amr/mesh.hpp>

namespace support {

/// Runs the kernels of one time step. On a GPU they form a chain, whose launches are replayed as one CUDA graph.
/// Regrids belong outside, since they change what is launched.
template <int D, class Kernels>
void time_step(const amr::Mesh<D>& mesh, const Kernels& kernels) {
  if (mesh.device() == amr::Device::cuda)
    amr::chain(kernels);
  else
    kernels();
}

}  // namespace support
