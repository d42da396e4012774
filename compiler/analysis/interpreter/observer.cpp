#include "analysis/interpreter/observer.hpp"

namespace amrcc {

using namespace clang;

std::optional<MethodCall> as_method_call(const Expr& expression) {
  const auto* call = dyn_cast<CallExpr>(&expression);
  const auto* method = dyn_cast_or_null<CXXMethodDecl>(call != nullptr ? call->getDirectCallee() : nullptr);
  if (method == nullptr) return std::nullopt;
  const llvm::ArrayRef<const Expr*> arguments(call->getArgs(), call->getNumArgs());
  if (const auto* dotted = dyn_cast<CXXMemberCallExpr>(call))
    return MethodCall{method, dotted->getImplicitObjectArgument(), arguments};
  if (isa<CXXOperatorCallExpr>(call)) return MethodCall{method, call->getArg(0), arguments.drop_front()};
  return std::nullopt;
}

/// A prolongation that read further, or a restriction that read beside its children, could need its own result.
Interval allowed_offsets(Role role) {
  if (role == Role::restrict) return {0, 1};
  return role == Role::prolong ? Interval{-2, 2} : Interval{-amr::detail::max_reach, amr::detail::max_reach};
}

ComponentRange components_at(const Function& function, const Address& address, std::int64_t count) {
  if (address.object < 0 || address.object >= std::ssize(function.parameters)) return {};
  const std::size_t all = function.parameters[address.object].components.size();
  if (!address.lies_within(count, all)) return {0, all};
  return {static_cast<std::size_t>(address.offset), static_cast<std::size_t>(count)};
}

}  // namespace amrcc
