#include "launch/recording.hpp"

#include <algorithm>
#include <utility>

#include <amr/table.hpp>

#include "fail.hpp"

namespace amr::detail {
namespace {

thread_local Recording* open_recording = nullptr;

void set_open_recording(Recording* recording) {
  open_recording = recording;
  is_in_subcycle = recording != nullptr;
}

}  // namespace

Recording::Recording(MeshState& mesh, const std::function<void()>& step) : mesh_(&mesh) {
  set_open_recording(this);
  try {
    step();
  } catch (...) {
    set_open_recording(nullptr);
    throw;
  }
  set_open_recording(nullptr);
}

Recording* Recording::open() { return open_recording; }

void Recording::add(const char* who, Action action) {
  for (const FieldState* field : action.fields)
    if (&field->mesh()->whole() != mesh_)
      fail(who, ": ", field->label(), " is not on the mesh of the fields that amr::subcycle advances");
  actions_.push_back(std::move(action));
}

void* Recording::copy_of(const void* value, std::size_t bytes) {
  constexpr std::size_t alignment = 64;
  auto* copy = static_cast<std::byte*>(arguments_.allocate(std::max<std::size_t>(bytes, 1), alignment));
  std::copy_n(static_cast<const std::byte*>(value), bytes, copy);
  return copy;
}

void Recording::add_launch(const KernelInfo& kernel, MeshState& mesh, Fields fields,
                           std::span<const void* const> arguments, RegionState* region) {
  if (kernel.reduction != Reduction::none)
    fail(kernel.name, ": a ", kernel.reduction == Reduction::tag ? "tag" : "reduction",
         " cannot run inside amr::subcycle, where the levels are at different times. Call it before or after");
  Action action{.kind = Action::Kind::launch,
                .fields = {fields.begin(), fields.end()},
                .kernel = &kernel,
                .mesh = &mesh,
                .region = region};
  for (std::size_t number = 0; number < arguments.size(); ++number) {
    const ArgumentSize& size = kernel.arguments[number];
    if (size.entry_bytes == 0) {
      action.arguments.push_back(copy_of(arguments[number], size.bytes));
      continue;
    }
    TableView table = *static_cast<const TableView*>(arguments[number]);
    table.values = copy_of(table.values, table.size * size.entry_bytes);
    action.arguments.push_back(copy_of(&table, sizeof table));
  }
  add(kernel.name, std::move(action));
}

}  // namespace amr::detail
