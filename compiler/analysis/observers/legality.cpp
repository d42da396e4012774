#include "analysis/observers/legality.hpp"

#include <algorithm>
#include <array>

#include <clang/Basic/SourceManager.h>
#include <fmt/format.h>
#include <llvm/Support/Path.h>

namespace amrcc {

using namespace clang;

namespace {

/// Half of the least stack that a thread gets by default.
constexpr std::int64_t most_local_bytes = 1 << 20;

bool allocates(const FunctionDecl& function) {
  const std::string name = function.getNameAsString();
  const auto mentions = [&](const char* word) { return name.find(word) != std::string::npos; };
  return std::ranges::any_of(std::array{"alloc", "free", "dup", "new", "delete"}, mentions);
}

}  // namespace

void Legality::on_expression(const Expr& expression) {
  const SourceLocation place = expression.getExprLoc();
  const QualType type = expression.getType();
  if (expression.isPRValue() && type.isDestructedType() != QualType::DK_none)
    at->refuse(place,
               fmt::format("a kernel cannot make an object of type '{}', which has a destructor", type.getAsString()),
               "a kernel cannot allocate or free: use std::array for values, and 'auto' for a lambda");
  if (isa<CXXNewExpr, CXXDeleteExpr>(expression))
    at->refuse(place, "a kernel cannot allocate or free memory", "use a local variable, or a std::array");
  if (isa<CXXThrowExpr>(expression))
    at->refuse(place, "a kernel cannot throw an exception",
               "count the bad points with an [[amr::sum]], and throw on the host");
  if (const auto* made = dyn_cast<CXXConstructExpr>(&expression);
      made != nullptr && !made->getConstructor()->isTrivial() && as_library_class(made->getConstructor()->getParent()))
    at->refuse(place,
               "a kernel can only copy an amr::In, amr::Out, amr::InOut or amr::Point, and cannot make a new one",
               "pass it one of the kernel's own parameters, or let the helper take plain values");
}

void Legality::on_cast(const CastExpr& cast, const Cell& /*operand*/) {
  if (cast.getCastKind() == CK_PointerToIntegral) has_made_integer_of_pointer_ = true;
  if (cast.getCastKind() == CK_IntegralToPointer && !has_made_integer_of_pointer_ && at->is_reached() &&
      !at->in_library(cast.getExprLoc()))
    warnings_->add(at->remark(cast.getExprLoc(),
                              "this makes a pointer into the host's memory, which amrcc cannot check",
                              {{SourceLocation(), "pass the values themselves, or keep them in a field"}}));
}

/// Inlined helpers may each keep their own room, so all objects count, whether or not they live at the same time.
void Legality::on_local(const void* object, QualType type, SourceLocation place) {
  if (type->isReferenceType() || !type->isConstantSizeType() || !locals_.insert(object).second) return;
  local_bytes_ += std::min(at->context().getTypeSizeInChars(type).getQuantity(), most_local_bytes + 1);
  if (local_bytes_ > most_local_bytes)
    at->refuse(place, "a kernel's local objects may take at most 1 MiB in all, or they would overflow a thread's stack",
               "keep so much data in a field or an amr::Table, or make it 'static constexpr'");
}

void Legality::on_global(const VarDecl& variable, SourceLocation place) {
  const QualType type = variable.getType();
  const VarDecl* definition = nullptr;
  const Expr* initialiser = variable.getAnyInitializer(definition);
  const auto refuse_as = [&](const char* cause,
                             const char* fix = "make it constexpr, or pass its value as an argument") {
    at->refuse(place, fmt::format("a kernel cannot use '{}', {}", variable.getName().str(), cause),
               {{variable.getLocation(), fix}});
  };
  if (!type->isReferenceType() || initialiser == nullptr) {
    const auto* record = type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
    if (!type.isConstant(at->context()) || (record != nullptr && record->hasMutableFields())) {
      if (variable.isInStdNamespace() && llvm::is_contained({"cout", "cerr", "clog"}, variable.getName()))
        refuse_as("which is an output stream of the host", "print on the host, from a reduction or from to_array");
      if (variable.isStaticLocal())
        refuse_as("which is a static variable that can change", "make it constexpr, or keep what changes in a field");
      refuse_as("which is a global variable that can change");
    }
    if (initialiser == nullptr) refuse_as("whose definition is not visible");
    if (holds_pointer(type) && !type->getBaseElementTypeUnsafe()->isFunctionPointerType())
      refuse_as("which points into the host's memory",
                "keep the values in a constexpr std::array, or pass them as an argument");
  }
  if (variable.isStaticLocal() && definition->evaluateValue() == nullptr)
    refuse_as("which is a static variable that would be set by whichever point comes first", "remove 'static'");
}

/// A pointer to a written field's point leads to none of its neighbours.
void Legality::check_within_point(const Cell& pointer, std::int64_t count, SourceLocation place) {
  const auto* known = std::get_if<Pointer>(&pointer);
  if (known == nullptr || known->targets.size() != 1) return;
  const Address address = known->targets.front();
  const std::size_t size = components_at(at->function(), {address.object, Address::anywhere}, 1).count;
  if (size == 0 || address.offset == Address::anywhere || address.lies_within(count, size)) return;
  if (!at->is_certain() &&
      (size > 1 || at->loop_that_may_have_ended() || warnings_->has_one_at(at->users_place(place))))
    return;
  Refusal fault =
      at->remark(place,
                 fmt::format("this pointer leads outside the value of '{}' at the kernel's own point",
                             at->function().parameters[address.object].name),
                 {{SourceLocation(), "a kernel writes only its own point, and reads its neighbours from an amr::In"}});
  if (at->is_certain()) throw std::move(fault);
  warnings_->add(std::move(fault));
}

void Legality::on_load(const Cell& pointer, std::int64_t count, SourceLocation place) {
  check_within_point(pointer, count, place);
  const auto* known = std::get_if<Pointer>(&pointer);
  if (known == nullptr) return;
  for (const Address& address : known->targets) {
    if (components_at(at->function(), address, count).count == 0) continue;
    if (const Parameter& field = at->function().parameters[address.object]; field.kind == Parameter::Kind::out)
      at->refuse(
          place, fmt::format("'{}' is an amr::Out, so it cannot be read", field.name),
          {{at->declaration().getParamDecl(address.object)->getBeginLoc(), "make it an amr::InOut to read it too"}});
  }
}

void Legality::on_assignment(const Cell& pointer, std::int64_t count, SourceLocation place) {
  check_within_point(pointer, count, place);
  const auto* known = std::get_if<Pointer>(&pointer);
  const auto is_constant = [](const Address& address) { return address.object < Address::null_object; };
  if (known != nullptr && std::ranges::all_of(known->targets, is_constant))
    at->refuse(place, "a kernel cannot change a constant", "change a local copy of it");
}

void Legality::on_index(const IndexUse& use) {
  if (!use.within.is_empty() || !at->is_reached() || use.count == 0 || use.may_be_address) return;
  const auto* known = std::get_if<Pointer>(use.array);
  const bool is_field = known == nullptr || components_at(at->function(), known->targets.front(), 1).count > 0;
  // Code for any number of dimensions may protect an index with a condition that is known only at run time.
  if (!at->is_certain() && !(is_field && use.index->isIntegerConstantExpr(at->context()))) return;
  const auto nearest = static_cast<std::int64_t>(use.value.upper < 0 ? use.value.upper : use.value.lower);
  at->refuse(use.index->getExprLoc(),
             fmt::format("there is no {} {} in an array of {}", is_field ? "component" : "element", nearest, use.count),
             {{SourceLocation(), fmt::format("count from 0 to {}", use.count - 1)}});
}

void Legality::on_axis(const AxisUse& use) {
  const int dimensions = use.dimensions(at->function());
  if (!intersection(use.value, {0, dimensions - 1}).is_empty()) return;
  if (at->loop_that_may_have_ended() && !use.axis->isIntegerConstantExpr(at->context())) return;
  at->refuse(
      use.axis->getExprLoc(),
      fmt::format("there is no axis {} in {} dimensions", static_cast<std::int64_t>(use.value.lower), dimensions),
      dimensions == 2 ? "the axes are 0 and 1" : "the axes are 0, 1 and 2");
}

void Legality::on_point_query(const MethodCall& call, std::span<const Value> arguments) {
  using amr::detail::max_reach;
  for (std::size_t i = 0; call.name() == "near_level_jump" && i < arguments.size(); ++i)
    if (at->as_interval(arguments[i].front(), call.arguments[i]->getType()).lower > max_reach)
      at->refuse(call.arguments[i]->getExprLoc(), fmt::format("near_level_jump looks at most {} cells away", max_reach),
                 "ask about a smaller distance");
}

void Legality::on_entry(const FunctionDecl& definition, SourceLocation call) {
  if (!at->in_library(definition.getLocation()) &&
      std::ranges::count(at->frames(), &definition, &Evaluation::Frame::function) > 0)
    at->refuse(call, fmt::format("a kernel cannot use recursion, but {} calls itself", title_of(definition)),
               {{definition.getLocation(), "write it as a loop, or as a template"}});
}

/// A function without a body must be mathematics, a builtin, or the end of the program.
void Legality::on_external_call(const FunctionDecl& function, const CallExpr& call) {
  const SourceLocation place = call.getExprLoc();
  const std::string name = function.getNameAsString();
  const bool from_library = function.isImplicit() || at->in_library(function.getLocation());
  if (from_library && allocates(function) && !function.isNoReturn())
    at->refuse(place, "a kernel cannot allocate or free memory", "use a local variable, or a std::array");
  const SourceManager& sources = at->context().getSourceManager();
  const auto header = llvm::sys::path::filename(sources.getFilename(sources.getExpansionLoc(function.getLocation())));
  if (function.getBuiltinID() == 0 && !(from_library && (function.isNoReturn() || header.contains("math"))))
    at->refuse(
        place, fmt::format("a kernel cannot call '{}', whose body is not visible", name),
        {{from_library ? place : function.getLocation(),
          !from_library                            ? "define it in this file or in a header"
          : name.find("rand") != std::string::npos ? "hash the point's index with a seed from the host"
                                                   : "a kernel can call only a library's templates and mathematical "
                                                     "functions, so call this on the host and pass the result"}});
}

}  // namespace amrcc
