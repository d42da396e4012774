// What a point function needs when it runs, as opposed to when it is compiled.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include <llvm/ADT/SetVector.h>

#include "frontend/token_log.hpp"
#include "frontend/types.hpp"

namespace clang {
class CallExpr;
class Expr;
class FunctionDecl;
class ValueDecl;
}  // namespace clang

namespace amrcc {

/// A constant of static storage whose address the user's code needs.
struct ConstantUse {
  const clang::Expr* name;
  const clang::ValueDecl* constant;
};

struct Uses {
  llvm::SetVector<const clang::FunctionDecl*> functions;  ///< the user's, with each instantiation
  std::vector<ConstantUse> constants;
  std::vector<const clang::CallExpr*> calls;   ///< all that the user's code makes by a function's name
  std::vector<const clang::CallExpr*> copied;  ///< those that return a reference, which is only read at once
  /// The first thing that a GPU cannot do, at the user's line. nvcc would drop some of these in silence.
  std::optional<Refusal::Remark> obstacle;
};

/// Follows every call in the text of `root`, whether or not it can happen, and into the library's functions too.
Uses find_uses(const clang::FunctionDecl& root, const TokenLog& tokens);

/// The calls that one place in the text stands for. In a template, they may lead to different functions.
using Meanings = std::vector<const clang::CallExpr*>;
std::vector<Meanings> calls_by_place(std::span<const Uses> uses);

}  // namespace amrcc
