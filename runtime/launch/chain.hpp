// The launches and swaps that an amr::chain holds back. Each host thread has its own.
#pragma once

#include <memory>
#include <span>

#include "launch/bindings.hpp"

namespace amr::detail {

/// These return whether the call was held back. Otherwise all that was held has run, and the caller must make it.
bool hold_launch(const KernelInfo& kernel, Fields fields, std::span<const void* const> arguments, bool is_confined);
bool hold_swap(FieldState& a, FieldState& b);

/// Lets the back end record what it is given from now on, until the chain ends.
void join_chain(MeshState& mesh);

/// Collective, if any call is held.
void run_held_calls();

/// Destroys the field, once the calls that are held have run.
void retire(std::unique_ptr<FieldState> field) noexcept;

}  // namespace amr::detail
