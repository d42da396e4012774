// What the host functions of a generated header call.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <memory>
#include <span>
#include <type_traits>

#include <amr/amr.hpp>
#include <amr/table.hpp>

namespace amr::detail {

struct KernelInfo;

template <auto Value>
struct Constant {};

/// Whether a template's argument is the one that it was instantiated with.
template <auto Given, decltype(Given) Instantiated>
inline constexpr bool same_value = std::is_same_v<Constant<Given>, Constant<Instantiated>>;

/// Generated code writes it in braces, which last only until the call returns.
template <class T>
struct List : std::span<const T> {
  List() = default;
  List(std::initializer_list<T> entries) : std::span<const T>(entries.begin(), entries.size()) {}
  explicit List(std::span<const T> entries) : std::span<const T>(entries) {}
};

/// The arguments of one call, each kind in the order of the kernel's parameters.
struct Call {
  MeshState* mesh = nullptr;  ///< null if the fields or the region tell it
  List<FieldState*> fields{};
  List<const void*> arguments{};
  RegionState* region = nullptr;  ///< null for the whole mesh
};

void launch(const KernelInfo& kernel, const Call& call, void* result = nullptr);

void launch_on_particles(const KernelInfo& kernel, ParticlesState* particles, const Call& call, void* result = nullptr);

void launch_on_boundary(const KernelInfo& kernel, const BoundaryTarget& target, const Call& call);

/// Throws if the table has more entries than an int counts.
TableView view_of_table(const void* values, std::size_t size, const char* kernel);

template <class Result>
Result reduce(const KernelInfo& kernel, const Call& call) {
  Result result{};
  launch(kernel, call, &result);
  return result;
}

template <class Result>
Result reduce(const KernelInfo& kernel, ParticlesState* particles, const Call& call) {
  Result result{};
  launch_on_particles(kernel, particles, call, &result);
  return result;
}

}  // namespace amr::detail
