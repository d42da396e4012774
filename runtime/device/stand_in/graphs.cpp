// CUDA's graphs, as lists of launches. A node keeps a copy of its parameters, and an executable one of its graph.
#include <cstddef>
#include <deque>
#include <vector>

#include <amr/detail/cuda/stand_in.hpp>

namespace amr::detail::cuda {

struct GraphNode {
  GraphNode(std::size_t place, const cudaKernelNodeParams& given) : number(place), launch(given) {
    const auto* first = static_cast<const std::byte*>(given.kernelParams[0]);
    parameters.assign(first, first + static_cast<const Call*>(given.func)->parameter_bytes);
  }

  std::size_t number;
  cudaKernelNodeParams launch;
  std::vector<std::byte> parameters;
};

struct Graph {
  std::deque<GraphNode> nodes;
};

cudaError_t cudaGraphCreate(cudaGraph_t* graph, unsigned /*flags*/) {
  *graph = new Graph;
  return cudaSuccess;
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  delete graph;
  return cudaSuccess;
}

cudaError_t cudaGraphAddKernelNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* dependencies,
                                   std::size_t count, const cudaKernelNodeParams* launch) {
  std::deque<GraphNode>& nodes = graph->nodes;
  if (nodes.empty() ? count != 0 : (count != 1 || *dependencies != &nodes.back())) return cudaErrorInvalidValue;
  *node = &nodes.emplace_back(nodes.size(), *launch);
  return cudaSuccess;
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* executable, cudaGraph_t graph, unsigned long long /*flags*/) {
  *executable = new Graph(*graph);
  return cudaSuccess;
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable) { return cudaGraphDestroy(executable); }

cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                             const cudaKernelNodeParams* launch) {
  executable->nodes.at(node->number) = {node->number, *launch};
  return cudaSuccess;
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t stream) {
  for (auto& [number, launch, parameters] : executable->nodes) {
    void* bytes = parameters.data();
    if (const cudaError_t status =
            cudaLaunchKernel(launch.func, launch.gridDim, launch.blockDim, &bytes, launch.sharedMemBytes, stream))
      return status;
  }
  return cudaSuccess;
}

}  // namespace amr::detail::cuda
