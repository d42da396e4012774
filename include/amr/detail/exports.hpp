// What a library of kernels offers to Python. Its description, which amrcc writes as JSON, refers to these by number.
#pragma once

#include <cstring>
#include <memory>
#include <span>
#include <variant>

#include <amr/field_options.hpp>

namespace amr::detail {

struct KernelInfo;

/// Stores a constant, a default argument or a struct's defaults in aligned memory, or renews one member there from the
/// others. Returns false if the type has no default.
using WriteValue = bool (*)(void* value);

using Export = std::variant<const KernelInfo*, Prolong, Restrict, WriteValue>;

template <class T>
bool write_value(void* to, const T& value) {
  std::memcpy(to, static_cast<const void*>(std::addressof(value)), sizeof(T));
  return true;
}

template <class T>
bool write_defaults(void* to) {
  if constexpr (requires { T{}; }) return write_value(to, T{});
  return false;
}

}  // namespace amr::detail

extern "C" const std::span<const amr::detail::Export> amr_exports;
