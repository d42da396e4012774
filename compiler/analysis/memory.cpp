// The interpreter's objects and variables.
#include <algorithm>
#include <iterator>
#include <tuple>

#include <fmt/core.h>

#include "analysis/interpreter.hpp"

namespace amrcc {

using namespace clang;

namespace {

bool lies_within(const Address& address, std::int64_t count, std::size_t size) {
  return address.offset >= 0 && address.offset + count <= static_cast<std::int64_t>(size);
}

}  // namespace

Cell Interpreter::create(Value value) {
  state_.create(next_object_, std::move(value));
  return pointer_to(next_object_++);
}

Value Interpreter::unknown(QualType type, SourceLocation place) {
  const std::int64_t size = layout_.size(type);
  if (size > most_numbers)
    refuse(place, fmt::format("a kernel cannot use an object of more than {} numbers", most_numbers),
           "keep so much data in a field");
  steps_ += size / 64;
  return Value(size);
}

const Value* Interpreter::find_object(int object) const {
  return object < Address::null_object ? &constants_[Address::null_object - 1 - object] : state_.find(object);
}

/// Empty unless the address is in the point of a written field.
std::span<ComponentUse> Interpreter::field_components(const Address& address, std::int64_t count) const {
  if (address.object < 0 || address.object >= std::ssize(function_->parameters)) return {};
  const std::span all(function_->parameters[address.object].components);
  return lies_within(address, count, all.size()) ? all.subspan(address.offset, count) : all;
}

/// A pointer to a written field's point leads to none of its neighbours.
void Interpreter::check_within_point(const Cell& pointer, std::int64_t count, SourceLocation place) {
  const auto* known = std::get_if<Pointer>(&pointer);
  if (known == nullptr || known->targets.size() != 1) return;
  const Address address = known->targets.front();
  const std::size_t size = field_components({address.object, Address::anywhere}, 1).size();
  if (size == 0 || address.offset == Address::anywhere || lies_within(address, count, size)) return;
  if (!is_certain() && (size > 1 || loop_that_may_have_ended() != nullptr || warned_.contains(users_place(place))))
    return;
  Refusal fault =
      remark(place, fmt::format("this pointer has left the point of '{}'", function_->parameters[address.object].name),
             {{SourceLocation(), "a kernel writes only its own point, and reads its neighbours from an amr::In"}});
  if (is_certain()) throw std::move(fault);
  warn(std::move(fault));
}

Value Interpreter::load(const Cell& pointer, QualType type, SourceLocation place) {
  Value any = unknown(type, place);
  const auto* known = std::get_if<Pointer>(&pointer);
  if (!state_.reached()) return any;
  if (known == nullptr) {
    for (Parameter& field : function_->parameters)
      if (field.kind == Parameter::Kind::in_out)
        for (ComponentUse& use : field.components) use.read.emplace();
    return any;
  }

  check_within_point(pointer, std::ssize(any), place);
  std::optional<Value> loaded;
  for (const Address& address : known->targets) {
    if (address.object == Address::null_object) continue;
    for (ComponentUse& use : field_components(address, std::ssize(any))) {
      const Parameter& field = function_->parameters[address.object];
      if (field.kind == Parameter::Kind::out)
        refuse(place, fmt::format("'{}' is an Out, so it cannot be read", field.name),
               {{declaration_->getParamDecl(address.object)->getBeginLoc(), "make it an amr::InOut to read it too"}});
      use.read.emplace();
    }
    if (open_operands_ > 0) reads_.push_back({address, std::ssize(any)});
    const Value* object = find_object(address.object);
    Value part = any;
    if (object != nullptr && lies_within(address, std::ssize(any), object->size()))
      std::copy_n(object->begin() + address.offset, any.size(), part.begin());
    work_ += weight(part) + 8;
    loaded = loaded ? join(std::move(*loaded), part) : std::move(part);
  }
  return loaded ? std::move(*loaded) : any;
}

/// A store that the user has written.
void Interpreter::assign(const Cell& pointer, const Value& value, SourceLocation place) {
  if (!state_.reached()) return;
  check_within_point(pointer, std::ssize(value), place);
  const auto* known = std::get_if<Pointer>(&pointer);
  const auto is_constant = [](const Address& address) { return address.object < Address::null_object; };
  if (known != nullptr && std::ranges::all_of(known->targets, is_constant))
    refuse(place, "a kernel cannot change a constant", "change a local copy of it");
  store(pointer, value);
}

void Interpreter::store(const Cell& pointer, const Value& value) {
  if (!state_.reached()) return;
  const auto* known = std::get_if<Pointer>(&pointer);
  if (known == nullptr) {
    for (Parameter& field : function_->parameters)
      for (ComponentUse& use : field.components) use.written = field.is_written();
    return state_.forget_all();
  }
  for (const Address& address : known->targets) {
    for (ComponentUse& use : field_components(address, std::ssize(value))) use.written = true;
    work_ += weight(value) + 8;
    forget_copies_of(address.object);
    if (address.object < std::ssize(function_->parameters)) continue;
    Value* object = state_.find_to_change(address.object);
    // An object that keeps its own address is built in one place here, and then moved to another.
    if (object == nullptr) return store(Unknown{}, value);
    if (!lies_within(address, std::ssize(value), object->size())) {
      work_ += std::ssize(*object);
      if (open_operands_ > 0) changes_.push_back({{address.object, 0}, std::ssize(*object)});
      std::ranges::fill(*object, Unknown{});
      continue;
    }
    bool matters = false;
    for (std::size_t i = 0; i < value.size(); ++i) {
      Cell& cell = (*object)[address.offset + i];
      matters = matters || cell != Cell() || value[i] != Cell();
      cell = known->targets.size() == 1 ? value[i] : join(cell, value[i]);
    }
    if (matters && open_operands_ > 0) changes_.push_back({address, std::ssize(value)});
  }
}

void Interpreter::forget_copies_of(int object) {
  for (auto [copy, end] = copies_.equal_range(object); copy != end; ++copy) {
    ++work_;
    if (state_.find(copy->second) != nullptr) store(pointer_to(copy->second), {Unknown{}});
  }
}

/// The values of an index that lie within an array. An Unknown `array` stands for the components of an In.
/// Where only an address may be wanted, as of `&a[n]` or of the row `a[n]`, it may be that of the end.
Interval Interpreter::checked_index(const Expr& index, std::int64_t count, const Cell& array, bool may_be_address) {
  const Interval value = integer(index);
  const bool may_be_end = may_be_address && Interval{count - 1, count}.contains(value);
  const Interval within = may_be_end ? value : intersection(value, {0, count - 1});
  if (within != value) note_hazard(index.getExprLoc(), "this index may be out of range");
  if (!within.is_empty() || !state_.reached() || count == 0 || may_be_address) return within;
  const auto* known = std::get_if<Pointer>(&array);
  const bool is_field = known == nullptr || !field_components(known->targets.front(), 1).empty();
  // Code for any number of dimensions may guard an index with a condition that is known only at run time.
  if (!is_certain() && !(is_field && index.isIntegerConstantExpr(*context_))) return within;
  const auto nearest = static_cast<std::int64_t>(value.upper < 0 ? value.upper : value.lower);
  refuse(index.getExprLoc(),
         fmt::format("there is no {} {} in an array of {}", is_field ? "component" : "element", nearest, count),
         {{SourceLocation(), fmt::format("count from 0 to {}", count - 1)}});
}

/// Notes that anything may have been stored in the objects that `pointer` points into.
void Interpreter::forget(const Cell& pointer) { store(blurred(pointer), {Unknown{}}); }

Cell Interpreter::element(const Cell& pointer, const Interval& index, std::int64_t stride) {
  const auto* known = std::get_if<Pointer>(&pointer);
  if (known == nullptr) return Unknown{};
  const Wide count = (index.upper - index.lower + 1) * known->targets.size();
  if (index.is_empty() || count > Pointer::most_targets || !Interval{-most_numbers, most_numbers}.contains(index))
    return blurred(pointer);
  Pointer elements;
  for (auto i = static_cast<std::int64_t>(index.lower); i <= index.upper; ++i) {
    const Cell one = moved(pointer, i * stride);
    std::ranges::copy(std::get<Pointer>(one).targets, std::back_inserter(elements.targets));
  }
  elements.normalise();
  return elements;
}

Cell Interpreter::member(const Cell& object, const FieldDecl& field) {
  if (field.isBitField() || CellLayout::is_opaque(*cast<CXXRecordDecl>(field.getParent()))) return blurred(object);
  return moved(object, layout_.offset(field));
}

Cell Interpreter::variable(const ValueDecl& declaration, SourceLocation place) {
  if (const auto found = frame().places.find(&declaration); found != frame().places.end()) return found->second;
  if (const auto* binding = dyn_cast<BindingDecl>(&declaration)) return scalar(*binding->getBinding());
  if (const auto* object = dyn_cast<TemplateParamObjectDecl>(&declaration))
    return create(layout_.from_constant(object->getValue(), object->getType()));
  const auto* named = dyn_cast<VarDecl>(&declaration);
  if (named == nullptr)
    refuse(place, "amrcc does not support pointers to members in a kernel",
           "name the member, or pass a lambda that does");
  // A lambda may use a constant without capturing it, and a switch may jump past a declaration.
  if (named->hasLocalStorage() && !named->isUsableInConstantExpressions(*context_))
    return frame().places[named] = create(unknown(named->getType(), place));
  return constant(*named, place);
}

Cell Interpreter::constant(const VarDecl& declaration, SourceLocation place) {
  if (const auto found = constant_places_.find(&declaration); found != constant_places_.end()) return found->second;
  const QualType type = declaration.getType();
  const VarDecl* definition = nullptr;
  const Expr* initialiser = declaration.getAnyInitializer(definition);
  const auto refuse_as = [&](const char* cause,
                             const char* fix = "make it constexpr, or pass its value as an argument") {
    refuse(place, fmt::format("a kernel cannot use '{}', {}", declaration.getName().str(), cause),
           {{declaration.getLocation(), fix}});
  };
  constexpr const char* set_once = "a static variable that would be set by whichever point comes first";
  if (type->isReferenceType() && initialiser != nullptr) {
    if (declaration.isStaticLocal() && definition->evaluateValue() == nullptr) refuse_as(set_once, "remove 'static'");
    // Until it is known, in case it is bound to itself.
    constant_places_[&declaration] = Unknown{};
    Cell bound = scalar(*initialiser);
    constant_places_.erase(&declaration);
    return bound;
  }
  const auto* record = type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (!type.isConstant(*context_) || (record != nullptr && record->hasMutableFields())) {
    if (declaration.isInStdNamespace() && llvm::is_contained({"cout", "cerr", "clog"}, declaration.getName()))
      refuse_as("a stream of the host's", "print on the host, from a reduction or from to_array");
    if (declaration.isStaticLocal())
      refuse_as("a static variable that can change", "make it constexpr, or keep what changes in a field");
    refuse_as("a global variable that can change");
  }
  if (initialiser == nullptr) refuse_as("whose definition is not visible");
  if (holds_pointer(type) && !type->getBaseElementTypeUnsafe()->isFunctionPointerType())
    refuse_as("which points into the host's memory",
              "keep the values in a constexpr std::array, or pass them as an argument");

  Value& value = constants_.emplace_back(unknown(type, place));
  Cell address = pointer_to(Address::null_object - static_cast<int>(constants_.size()));
  constant_places_[&declaration] = address;
  if (const APValue* known = definition->evaluateValue()) {
    value = layout_.from_constant(*known, type);
    return address;
  }
  if (declaration.isStaticLocal()) refuse_as(set_once, "remove 'static'");
  // The kernels' copy is initialised apart from the host's, so it must follow the rules of a kernel to be equal.
  try {
    // That happens once, so it costs a point nothing.
    const std::tuple costs(function_->flops, function_->flops_may_be_more, function_->obstacles);
    const bool warns = std::exchange(computes_in_float_, false);
    value = evaluate(*initialiser);
    computes_in_float_ = warns;
    std::tie(function_->flops, function_->flops_may_be_more, function_->obstacles) = costs;
  } catch (const Refusal& refusal) {
    refuse(place, fmt::format("a kernel cannot use '{}', whose value depends on the host", declaration.getName().str()),
           {refusal.error, {declaration.getLocation(), "pass its value as an argument"}});
  }
  return address;
}

}  // namespace amrcc
