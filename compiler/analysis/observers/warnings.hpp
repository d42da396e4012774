#pragma once

#include <utility>
#include <vector>

#include <llvm/ADT/DenseSet.h>

#include "frontend/diagnostics.hpp"

namespace amrcc {

/// What the observers of one function have to say. The first warning at a place is kept, since a loop or a helper
/// leads the interpreter there many times.
class Warnings {
 public:
  void add(Warning warning) {
    if (places_.insert(warning.error.place).second) warnings_.push_back(std::move(warning));
  }
  [[nodiscard]] bool has_one_at(clang::SourceLocation place) const { return places_.contains(place); }
  [[nodiscard]] const std::vector<Warning>& all() const { return warnings_; }

 private:
  llvm::DenseSet<clang::SourceLocation> places_;
  std::vector<Warning> warnings_;
};

}  // namespace amrcc
