#include "launch/chain.hpp"

#include <algorithm>
#include <vector>

#include <amr/chain.hpp>

#include "fail.hpp"

namespace amr {
namespace detail {
namespace {

struct Chain {
  ChainOptions options;
  std::vector<Backend*> joined{};
};

thread_local Chain* open_chain = nullptr;

}  // namespace

void join_chain(MeshState& mesh) {
  Backend& backend = mesh.backend();
  // With other ranks, a launch that is recorded could not run while messages travel.
  if (open_chain == nullptr || (backend.kind() != Device::cpu && !mesh.comm().is_alone()) ||
      std::ranges::count(open_chain->joined, &backend) > 0)
    return;
  open_chain->joined.push_back(&backend);
  backend.open_chain(open_chain->options);
}

}  // namespace detail

void chain(const std::function<void()>& body, const ChainOptions& options) {
  using detail::open_chain;
  if (!body) detail::fail("chain: it was given no function");
  if (open_chain != nullptr) return body();
  detail::Chain opened{options};
  open_chain = &opened;
  const auto finish = [&] {
    open_chain = nullptr;
    for (detail::Backend* backend : opened.joined) backend->close_chain();
  };
  try {
    body();
  } catch (...) {
    finish();
    throw;
  }
  finish();
}

}  // namespace amr
