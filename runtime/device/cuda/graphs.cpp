#include "device/cuda/graphs.hpp"

#include <algorithm>
#include <utility>

#include "device/counters.hpp"
#include "fail.hpp"

namespace amr::detail::cuda {
namespace {

constexpr std::size_t most_recordings = 64;
/// Swaps make steps alternate between two sets of fields, and a solver goes round three.
constexpr int most_alike = 3;

cudaKernelNodeParams node_for(const KernelCall& call, void** parameters) {
  cudaKernelNodeParams node{};
  node.func = const_cast<void*>(call.kernel);
  node.gridDim = dim3{static_cast<unsigned>(call.grid.thread_blocks)};
  node.blockDim = dim3{static_cast<unsigned>(call.grid.threads)};
  node.sharedMemBytes = static_cast<unsigned>(call.grid.shared_bytes);
  node.kernelParams = parameters;
  return node;
}

std::size_t differences(const std::vector<KernelCall>& a, const std::vector<KernelCall>& b) {
  std::size_t found = 0;
  for (std::size_t number = 0; number < a.size(); ++number) found += a[number] == b[number] ? 0 : 1;
  return found;
}

}  // namespace

void KernelCall::launch(cudaStream_t stream) {
  void* bytes = parameters.data();
  const cudaKernelNodeParams node = node_for(*this, &bytes);
  if (const cudaError_t status =
          cudaLaunchKernel(kernel, node.gridDim, node.blockDim, &bytes, grid.shared_bytes, stream))
    check(status, text("launching ", name));
}

void Graphs::Recording::record() {
  count(&CudaCounters::graphs_recorded);
  cudaGraph_t made = nullptr;
  check(cudaGraphCreate(&made, 0), "making a graph");
  graph.reset(made);
  nodes.assign(calls.size(), nullptr);
  for (std::size_t number = 0; number < calls.size(); ++number) {
    void* bytes = calls[number].parameters.data();
    const cudaKernelNodeParams node = node_for(calls[number], &bytes);
    check(cudaGraphAddKernelNode(&nodes[number], made, number > 0 ? &nodes[number - 1] : nullptr, number > 0 ? 1 : 0,
                                 &node),
          text("recording ", calls[number].name));
  }
  cudaGraphExec_t ready = nullptr;
  check(cudaGraphInstantiate(&ready, made, 0), "preparing a graph");
  executable.reset(ready);
}

void Graphs::Recording::update(std::vector<KernelCall>& wanted) {
  for (std::size_t number = 0; number < calls.size(); ++number) {
    if (calls[number] == wanted[number]) continue;
    void* bytes = wanted[number].parameters.data();
    const cudaKernelNodeParams node = node_for(wanted[number], &bytes);
    if (executable) check(cudaGraphExecKernelNodeSetParams(executable.get(), nodes[number], &node), "updating a graph");
    calls[number] = std::move(wanted[number]);
  }
}

void Graphs::run(std::vector<KernelCall> calls, cudaStream_t stream) {
  if (calls.size() == 1) return calls.front().launch(stream);
  auto nearest = recordings_.end();
  std::size_t fewest = calls.size();
  int alike = 0;
  for (auto known = recordings_.begin(); known != recordings_.end(); ++known) {
    if (!std::ranges::equal(known->calls, calls, {}, &KernelCall::kernel, &KernelCall::kernel)) continue;
    ++alike;
    if (const std::size_t found = differences(known->calls, calls); found <= fewest) nearest = known, fewest = found;
  }
  if (alike == 0 || (fewest > 1 && alike < most_alike)) {
    for (KernelCall& call : calls) call.launch(stream);
    if (recordings_.size() == most_recordings) recordings_.pop_back();
    recordings_.push_front({std::move(calls)});
    return;
  }
  recordings_.splice(recordings_.begin(), recordings_, nearest);
  nearest->update(calls);
  if (!nearest->executable) nearest->record();
  count(&CudaCounters::graphs_replayed);
  check(cudaGraphLaunch(nearest->executable.get(), stream), "replaying a graph");
}

}  // namespace amr::detail::cuda
