// Replays a sequence of launches as a CUDA graph, which costs the driver one call and the device no gaps.
#pragma once

#include <cstddef>
#include <list>
#include <memory>
#include <type_traits>
#include <vector>

#include <amr/detail/cuda/api.hpp>

#include "device/cuda/calls.hpp"

namespace amr::detail::cuda {

struct KernelCall {
  const void* kernel;
  Grid grid;
  std::vector<std::byte> parameters;
  const char* name;

  void launch(cudaStream_t stream);
  friend bool operator==(const KernelCall&, const KernelCall&) = default;
};

/// Counts as a launch.
KernelCall call_of(const Code& code, const Grid& grid, const void* parameters, const char* name);

/// A graph stands for an order of kernels. Its nodes are given whatever else has changed, such as an argument, a
/// swapped field or the mesh, so a replay is never stale.
class Graphs {
 public:
  /// A sequence is launched as it is the first time, since many never come again.
  void run(std::vector<KernelCall> calls, cudaStream_t stream);

 private:
  template <class Handle>
  using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, cudaError_t (*)(Handle)>;

  struct Recording {
    std::vector<KernelCall> calls;
    Owned<cudaGraph_t> graph{nullptr, cudaGraphDestroy};
    Owned<cudaGraphExec_t> executable{nullptr, cudaGraphExecDestroy};  ///< null after the first time
    std::vector<cudaGraphNode_t> nodes{};

    void record();
    void update(std::vector<KernelCall>& wanted);
  };

  std::list<Recording> recordings_;  ///< the last used first
};

}  // namespace amr::detail::cuda
