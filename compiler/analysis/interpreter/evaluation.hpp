#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <vector>

#include <clang/AST/ASTContext.h>
#include <clang/AST/Decl.h>

#include "analysis/interpreter/cell_layout.hpp"
#include "analysis/interpreter/state.hpp"
#include "frontend/diagnostics.hpp"
#include "frontend/types.hpp"

namespace amrcc {

/// Where the interpreter stands in a point function. This is all that an observer may ask of it, and nothing here lets
/// an observer change a value or a path.
class Evaluation {
 public:
  struct Frame {
    const clang::FunctionDecl* function = nullptr;
    clang::SourceLocation call;
    Cell self;
    /// Where each variable is, or what a reference is bound to.
    llvm::DenseMap<const clang::Decl*, Cell> places{};
    State returned = State::unreached();
    Value result{};
    int returns = 0;  ///< how many paths have ended so far
  };

  Evaluation(const Evaluation&) = delete;
  Evaluation& operator=(const Evaluation&) = delete;

  [[nodiscard]] const clang::FunctionDecl& declaration() const { return *declaration_; }
  [[nodiscard]] const Function& function() const { return *function_; }
  [[nodiscard]] const clang::ASTContext& context() const { return *context_; }
  [[nodiscard]] const CellLayout& layout() const { return layout_; }
  /// The calls that are under way, starting with that of the point function.
  [[nodiscard]] const std::deque<Frame>& frames() const { return frames_; }

  /// Whether any path leads here.
  [[nodiscard]] bool is_reached() const { return state_.reached(); }
  /// Whether every point gets here, whatever the data.
  [[nodiscard]] bool is_certain() const;
  /// Whether this is the initialiser of a global constant, which runs once and not at each point.
  [[nodiscard]] bool initialises_constant() const { return open_constants_ > 0; }
  /// The depth of the innermost loop that may have ended in an earlier turn. Within such a loop, a counter takes values
  /// that it may never have at run time.
  [[nodiscard]] std::optional<std::size_t> loop_that_may_have_ended() const;

  [[nodiscard]] Interval as_interval(const Cell& cell, clang::QualType type) const;
  /// What `pointer` points to. No observer hears of this.
  [[nodiscard]] Value peek(const Cell& pointer, clang::QualType type) const;

  [[nodiscard]] bool in_library(clang::SourceLocation place) const;
  /// The place itself or, if that is in the library, the user's call that leads there.
  [[nodiscard]] clang::SourceLocation users_place(clang::SourceLocation place) const;
  /// Names the user's line, and the calls that lead to it. A note without a place stands at that line.
  [[nodiscard]] Refusal remark(clang::SourceLocation place, std::string text, std::vector<Refusal::Remark> notes) const;
  [[noreturn]] void refuse(clang::SourceLocation place, std::string text, std::vector<Refusal::Remark> notes) const;
  [[noreturn]] void refuse(clang::SourceLocation place, std::string text, const char* fix) const;

 protected:
  Evaluation(const clang::FunctionDecl& declaration, const Function& function);
  ~Evaluation() = default;

  /// The paths that have left a loop or a switch early.
  struct Jumps {
    State broken = State::unreached();
    State continued = State::unreached();
    bool is_loop = true;
    bool is_in_doubt = false;     ///< whether this turn or this case may not run
    bool may_have_ended = false;  ///< in an earlier turn, for a reason that is known only at run time
  };

  /// Joins the values at all targets of `pointer`, which have as many cells as `unknown`.
  [[nodiscard]] Value read_cells(const Pointer& pointer, const Value& unknown) const;

  const clang::FunctionDecl* declaration_;
  const Function* function_;
  const clang::ASTContext* context_;
  CellLayout layout_;

  mutable std::int64_t work_ = 0;  ///< in cells that were copied or compared, for observers too
  State state_{&work_};
  /// These never change, so they stay out of the state. Their numbers count down from below the null object's.
  std::deque<Value> constants_;
  std::deque<Frame> frames_;
  std::deque<Jumps> jumps_;
  int open_branches_ = 0;  ///< around this place, of those that may go either way
  int open_constants_ = 0;
};

/// Its name in quotes, or "a lambda".
std::string title_of(const clang::FunctionDecl& function);

}  // namespace amrcc
