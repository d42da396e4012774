// The interpreter's objects and variables.
#include <algorithm>
#include <iterator>

#include <fmt/format.h>

#include "analysis/interpreter/interpreter.hpp"

namespace amrcc {

using namespace clang;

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

Value Interpreter::load(const Cell& pointer, QualType type, SourceLocation place) {
  Value any = unknown(type, place);
  if (!state_.reached()) return any;
  notify(&Observer::on_load, pointer, std::ssize(any), place);
  const auto* known = std::get_if<Pointer>(&pointer);
  // The entries of a table flow as its address does.
  if (known == nullptr) return std::holds_alternative<Flow>(pointer) ? Value(any.size(), pointer) : any;
  for (const Address& address : known->targets)
    if (open_operands_ > 0 && address.object != Address::null_object) reads_.push_back({address, std::ssize(any)});
  return read_cells(*known, any);
}

/// A store that the user has written.
void Interpreter::assign(const Cell& pointer, const Value& value, SourceLocation place) {
  if (!state_.reached()) return;
  notify(&Observer::on_assignment, pointer, std::ssize(value), place);
  store(pointer, value);
}

void Interpreter::store(const Cell& pointer, const Value& value) {
  if (!state_.reached()) return;
  notify(&Observer::on_store, pointer, std::ssize(value));
  const auto* known = std::get_if<Pointer>(&pointer);
  if (known == nullptr) return state_.forget_all();
  for (const Address& address : known->targets) {
    work_ += weight(value) + 8;
    forget_copies_of(address.object);
    if (address.object < std::ssize(function_->parameters) && (tracking_ != Tracking::flows || address.object < 0))
      continue;
    Value* object = state_.find_to_change(address.object);
    // An object that keeps its own address is built in one place here, and then moved to another.
    if (object == nullptr) return store(Unknown{}, value);
    if (!address.lies_within(std::ssize(value), object->size())) {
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
Interval Interpreter::index_within(const Expr& index, std::int64_t count, const Cell& array, bool may_be_address) {
  const Interval value = integer(index);
  const bool may_be_end = may_be_address && Interval{count - 1, count}.contains(value);
  const Interval within = may_be_end ? value : intersection(value, {0, count - 1});
  notify(&Observer::on_index, IndexUse{&index, value, within, count, &array, may_be_address});
  return within;
}

/// Notes that anything may have been stored in the objects that `pointer` points into.
void Interpreter::forget(const Cell& pointer) { store(blurred(pointer), {Unknown{}}); }

Cell Interpreter::element(const Cell& pointer, const Interval& index, std::int64_t stride) {
  const auto* known = std::get_if<Pointer>(&pointer);
  if (known == nullptr) return std::holds_alternative<Flow>(pointer) ? pointer : Unknown{};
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
  notify(&Observer::on_global, declaration, place);
  const QualType type = declaration.getType();
  const VarDecl* definition = nullptr;
  const Expr* initialiser = declaration.getAnyInitializer(definition);
  if (type->isReferenceType() && initialiser != nullptr) {
    // Until it is known, in case it is bound to itself.
    constant_places_[&declaration] = Unknown{};
    Cell bound = scalar(*initialiser);
    constant_places_.erase(&declaration);
    return bound;
  }

  Value& value = constants_.emplace_back(unknown(type, place));
  Cell address = pointer_to(Address::null_object - static_cast<int>(constants_.size()));
  constant_places_[&declaration] = address;
  if (initialiser == nullptr) return address;
  if (const APValue* known = definition->evaluateValue()) {
    value = layout_.from_constant(*known, type);
    return address;
  }
  // The kernels' copy is initialised apart from the host's, so it must follow the rules of a kernel to be equal.
  try {
    ++open_constants_;
    value = evaluate(*initialiser);
    --open_constants_;
  } catch (const Refusal& refusal) {
    refuse(place, fmt::format("a kernel cannot use '{}', whose value depends on the host", declaration.getName().str()),
           {refusal.error, {declaration.getLocation(), "pass its value as an argument"}});
  }
  return address;
}

}  // namespace amrcc
