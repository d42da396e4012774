#pragma once

#include "analysis/interpreter/observer.hpp"

namespace amrcc {

/// Records the footprints: the offsets at which each component of each field is read, and whether it is written.
class FieldUses : public Observer {
 public:
  FieldUses(const Evaluation& evaluation, Function& function) : Observer(evaluation), function_(&function) {}

  void on_load(const Cell& pointer, std::int64_t count, clang::SourceLocation place) override;
  void on_store(const Cell& pointer, std::int64_t count) override;
  void on_component_read(const FieldRead& read, int component) override;

 private:
  [[nodiscard]] std::span<ComponentUse> uses_at(const Address& address, std::int64_t count) const;

  Function* function_;
};

/// Adds a box of offsets to those at which a component is read.
void include(ComponentUse& use, const Offsets& offsets);

}  // namespace amrcc
