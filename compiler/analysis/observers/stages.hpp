#pragma once

#include <list>
#include <optional>
#include <set>
#include <vector>

#include "analysis/interpreter/observer.hpp"
#include "analysis/observers/hazards.hpp"
#include "analysis/observers/warnings.hpp"

namespace amrcc {

/// Groups the calls of each [[amr::stage]] and [[amr::flux]] that differ only in their point, and decides which groups
/// can share their results. In
///
///     v() = slope(u.shifted(1, 0), h) - slope(u, h);
///
/// both calls are `slope(u, h)`, at the offsets (1, 0) and (0, 0). So it becomes one Stage, which is computed once for
/// each point of a tile. The footprints then grow to all that it reads in the box of those offsets.
class Stages : public Observer {
 public:
  /// Thrown at the first stage or flux unless the interpreter `tracks_arguments`.
  struct NeedArguments {};

  Stages(const Evaluation& evaluation, Function& function, Hazards& hazards, Warnings& warnings, bool tracks_arguments)
      : Observer(evaluation),
        function_(&function),
        hazards_(&hazards),
        warnings_(&warnings),
        tracks_arguments_(tracks_arguments) {}

  void on_call(const clang::FunctionDecl& function, const clang::CallExpr& call,
               std::span<const Value> arguments) override;
  void on_return(const clang::FunctionDecl& function, const clang::CallExpr& call) override;
  void on_component_read(const FieldRead& read, int component) override;
  void on_finish() override;

 private:
  struct Group {
    Stage stage;
    const clang::FunctionDecl* function;
    clang::SourceLocation place;  ///< of the first call
    std::set<amr::detail::Index> offsets{};
    std::set<std::uint32_t> inner{};    ///< the definitions of the stages that it calls
    std::optional<Refusal> obstacle{};  ///< why its calls cannot share their results
    bool may_be_skipped = false;
    StageHazards hazards{place};
  };

  /// The outermost call of a stage that is under way.
  struct OpenCall {
    Group* group;
    amr::detail::Index origin;
    std::size_t depth;  ///< of the frames around it
    std::vector<Value> arguments;
    std::vector<Value> referred;  ///< what those that are mutable references held at its start
  };

  OpenCall join_group(const clang::FunctionDecl& function, const clang::CallExpr& call,
                      std::span<const Value> arguments);
  [[nodiscard]] std::vector<Value> referred_values(const OpenCall& call) const;
  void check(Group& group) const;
  static bool defuse(Group& group);
  void adopt(Group& group);

  Function* function_;
  Hazards* hazards_;
  Warnings* warnings_;
  bool tracks_arguments_;
  std::list<Group> groups_;
  std::optional<OpenCall> open_;
};

}  // namespace amrcc
