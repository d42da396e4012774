#include "launch/chain.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <new>
#include <utility>

#include <amr/chain.hpp>
#include <amr/table.hpp>

#include "fail.hpp"
#include "launch/held_calls.hpp"

namespace amr {
namespace detail {
namespace {

/// The same on all ranks, so that they run what they hold at the same call.
constexpr std::size_t most_held_calls = 512;
/// Copying a longer table would cost more than a chain saves.
constexpr std::size_t longest_held_table = std::size_t{256} << 10;

struct Chain {
  ChainOptions options;
  std::vector<HeldCall> calls{};
  std::size_t field_count = 0;                         ///< over all calls
  std::vector<std::unique_ptr<FieldState>> retired{};  ///< with room for that many
  Backend* recorder = nullptr;                         ///< if it is recording launches
};

thread_local Chain* open_chain = nullptr;

const void* keep_copy(HeldCall& call, const void* bytes, std::size_t count) {
  constexpr std::align_val_t alignment{256};
  call.copies.emplace_back(::operator new(count, alignment), [](void* copy) { ::operator delete(copy, alignment); });
  return count == 0 ? bytes : std::memcpy(call.copies.back().get(), bytes, count);
}

void hold(HeldCall call) {
  const std::vector<HeldCall>& calls = open_chain->calls;
  if (calls.size() == most_held_calls || (!calls.empty() && calls[0].fields[0]->mesh() != call.fields[0]->mesh()))
    run_held_calls();
  open_chain->field_count += call.fields.size();
  open_chain->retired.reserve(std::bit_ceil(open_chain->field_count));
  open_chain->calls.push_back(std::move(call));
}

bool may_wait(const KernelInfo& kernel, Fields fields) {
  return kernel.reduction == Reduction::none && !kernel.checked && !fields.empty() && !kernel.fields[0].on_surface &&
         fields[0]->mesh()->backend().caches_for_groups() && std::ranges::none_of(fields, [](const FieldState* field) {
           return field->region() != nullptr || field->is_tied() || field->mesh()->domain().layers;
         });
}

}  // namespace

bool hold_launch(const KernelInfo& kernel, Fields fields, std::span<const void* const> arguments, bool is_confined) {
  if (open_chain == nullptr) return false;
  bool waits = !is_confined && may_wait(kernel, fields);
  HeldCall call{&kernel, {fields.begin(), fields.end()}};
  for (std::size_t number = 0; waits && number < arguments.size(); ++number) {
    const auto& [bytes, entry_bytes, values] = kernel.arguments[number].size;
    const void* argument = arguments[number];
    TableView table{};
    if (entry_bytes > 0) {
      table = *static_cast<const TableView*>(std::exchange(argument, &table));
      waits = table.size * entry_bytes <= longest_held_table;
      if (waits) table.values = keep_copy(call, table.values, table.size * entry_bytes);
    }
    call.arguments.push_back(keep_copy(call, argument, bytes));
  }
  if (waits)
    hold(std::move(call));
  else
    run_held_calls();
  return waits;
}

// With other ranks, a launch that is recorded could not run while messages travel.
void join_chain(MeshState& mesh) {
  if (open_chain == nullptr || open_chain->recorder != nullptr || mesh.backend().caches_for_groups() ||
      !mesh.comm().is_alone())
    return;
  mesh.backend().open_chain();
  open_chain->recorder = &mesh.backend();
}

bool hold_swap(FieldState& a, FieldState& b) {
  if (open_chain == nullptr || open_chain->calls.empty()) return false;
  hold({.fields = {&a, &b}});
  return true;
}

void run_held_calls() {
  if (open_chain == nullptr || open_chain->calls.empty()) return;
  const auto retired = std::exchange(open_chain->retired, {});
  const auto calls = std::exchange(open_chain->calls, {});
  open_chain->field_count = 0;
  MeshState& mesh = *calls[0].fields[0]->mesh();
  Caches caches = mesh.backend().caches_for_groups().value_or(Caches{});
  if (open_chain->options.cache_bytes > 0) caches.bytes_each = open_chain->options.cache_bytes;
  run_in_groups(calls, caches);
  mesh.check_reads(false);
}

void retire(std::unique_ptr<FieldState> field) noexcept {
  if (open_chain == nullptr) return;
  const auto uses = [&](const HeldCall& call) { return std::ranges::count(call.fields, field.get()) > 0; };
  if (std::ranges::any_of(open_chain->calls, uses)) open_chain->retired.push_back(std::move(field));
}

}  // namespace detail

void chain(const std::function<void()>& body, const ChainOptions& options) {
  using detail::open_chain;
  if (!body) detail::fail("chain: it was given no function");
  if (open_chain != nullptr) return body();
  detail::Chain opened{options};
  const std::unique_ptr<detail::Chain, void (*)(detail::Chain*)> closes(open_chain = &opened,
                                                                        [](detail::Chain*) { open_chain = nullptr; });
  const auto finish = [&] {
    if (opened.recorder != nullptr) opened.recorder->close_chain();
    detail::run_held_calls();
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
