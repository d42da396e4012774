// What the host functions of a generated header call.
#pragma once

#include <initializer_list>
#include <memory>
#include <type_traits>

#include <amr/amr.hpp>

namespace amr::detail {

struct KernelInfo;

template <auto Value>
struct Constant {};

/// Whether a template's argument is the one that it was instantiated with.
template <auto Given, decltype(Given) Instantiated>
inline constexpr bool same_value = std::is_same_v<Constant<Given>, Constant<Instantiated>>;

/// The arguments of one call, each kind in the order of the kernel's parameters.
struct Call {
  MeshState* mesh = nullptr;  ///< null if the fields tell it
  std::initializer_list<FieldState*> fields{};
  std::initializer_list<const void*> arguments{};
};

void launch(const KernelInfo& kernel, const Call& call, void* result = nullptr);

template <class Result>
Result reduce(const KernelInfo& kernel, const Call& call) {
  Result result{};
  launch(kernel, call, &result);
  return result;
}

}  // namespace amr::detail
