// What one call of a step in amr::subcycle has asked for. Nothing runs before the step has returned.
#pragma once

#include <cstdint>
#include <functional>
#include <memory_resource>
#include <span>
#include <vector>

#include "launch/bindings.hpp"

namespace amr::detail {

struct Action {
  enum class Kind : std::uint8_t {
    launch,
    swap,
    mark,      ///< of a stage, and then its state
    add,       ///< by sources
    record,    ///< by stations
    boundary,  ///< a new condition
  };

  Kind kind;
  std::vector<FieldState*> fields;
  std::function<void(FieldState&)> act{};  ///< on the first field, unless it is a launch or a mark
  double share = 0;                        ///< of a mark
  const KernelInfo* kernel = nullptr;
  MeshState* mesh = nullptr;  ///< which may be the surface
  RegionState* region = nullptr;
  std::vector<const void*> arguments{};
};

class Recording {
 public:
  /// Calls `step`. Meanwhile, every collective call that cannot be recorded throws.
  Recording(MeshState& mesh, const std::function<void()>& step);

  /// Null unless a step is running on this thread.
  static Recording* open();

  /// Throws, with `who` at the head of the message, if the action is on another mesh.
  void add(const char* who, Action action);
  /// It keeps copies of the arguments, and of their tables.
  void add_launch(const KernelInfo& kernel, MeshState& mesh, Fields fields, std::span<const void* const> arguments,
                  RegionState* region);

  [[nodiscard]] std::span<const Action> actions() const { return actions_; }

 private:
  void* copy_of(const void* value, std::size_t bytes);

  MeshState* mesh_;
  std::vector<Action> actions_;
  std::pmr::monotonic_buffer_resource arguments_;
};

}  // namespace amr::detail
