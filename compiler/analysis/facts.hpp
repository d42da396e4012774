// What the analyses find beside the description. It refers to Clang's tree, and serves to rewrite the user's code.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include <llvm/ADT/SetVector.h>

#include "frontend/diagnostics.hpp"

namespace clang {
class CallExpr;
class Expr;
class FunctionDecl;
class ValueDecl;
}  // namespace clang

namespace amrcc {

/// For each loop that was run, its greatest number of turns if that is always a small constant, and otherwise 0.
/// Only a loop that is unrolled lets the loop over points around it vectorise.
using UnrollCounts = std::map<clang::SourceLocation, int>;

/// A constant of static storage whose address the user's code needs.
struct ConstantUse {
  const clang::Expr* name;
  const clang::ValueDecl* constant;
};

/// What a point function needs when it runs, as opposed to when it is compiled.
struct Uses {
  llvm::SetVector<const clang::FunctionDecl*> functions;  ///< the user's, with each instantiation
  std::vector<ConstantUse> constants;
  std::vector<const clang::CallExpr*> calls;   ///< all that the user's code makes by a function's name
  std::vector<const clang::CallExpr*> copied;  ///< those that return a reference, which is only read at once
  /// The first thing that a GPU cannot do, at the user's line. nvcc would drop some of these in silence.
  std::optional<Refusal::Remark> obstacle;
};

/// What a copy of some functions needs in order to compile, and to mean the same.
struct Reached {
  /// `declaration` is for a function that is never called, but that a concept or a trait may find.
  enum class Need : std::uint8_t { none, declaration, whole };

  std::vector<Need> sections;  ///< of the outline
  /// The places of the `::` in those sections that open a name, and so stand for the global namespace.
  std::set<clang::SourceLocation> global_qualifiers;
};

struct Facts {
  UnrollCounts loops;
  std::vector<Uses> uses;  ///< of each function
  Reached reached;         ///< by all of them
};

}  // namespace amrcc
