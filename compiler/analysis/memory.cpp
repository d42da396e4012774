// The interpreter's objects and variables.
#include <algorithm>
#include <iterator>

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
  if (size > most_cells)
    refuse(place, fmt::format("a kernel cannot use an object of more than {} numbers", most_cells));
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

Value Interpreter::load(const Cell& pointer, QualType type, SourceLocation place) {
  Value any = unknown(type, place);
  const auto* known = std::get_if<Pointer>(&pointer);
  if (known == nullptr || !state_.reached()) return any;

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
    reads_.push_back({address, std::ssize(any)});
    const Value* object = find_object(address.object);
    Value part = any;
    if (object != nullptr && lies_within(address, std::ssize(any), object->size()))
      std::copy_n(object->begin() + address.offset, any.size(), part.begin());
    loaded = loaded ? join(std::move(*loaded), part) : std::move(part);
  }
  return loaded ? std::move(*loaded) : any;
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
    if (address.object < std::ssize(function_->parameters)) continue;
    Value* object = state_.find_to_change(address.object);
    // An object that keeps its own address is built in one place here, and then moved to another.
    if (object == nullptr) return store(Unknown{}, value);
    if (!lies_within(address, std::ssize(value), object->size())) {
      changes_.push_back({{address.object, 0}, std::ssize(*object)});
      std::ranges::fill(*object, Unknown{});
      continue;
    }
    for (std::size_t i = 0; i < value.size(); ++i) {
      Cell& cell = (*object)[address.offset + i];
      if (cell != Cell() || value[i] != Cell())
        changes_.push_back({{address.object, address.offset + static_cast<std::int64_t>(i)}, 1});
      cell = known->targets.size() == 1 ? value[i] : join(cell, value[i]);
    }
  }
}

/// Notes that anything may have been stored in the objects that `pointer` points into.
void Interpreter::forget(const Cell& pointer) { store(blurred(pointer), {Unknown{}}); }

Cell Interpreter::element(const Cell& pointer, const Interval& index, std::int64_t stride) {
  const auto* known = std::get_if<Pointer>(&pointer);
  if (known == nullptr) return Unknown{};
  const Wide count = (index.upper - index.lower + 1) * known->targets.size();
  if (index.is_empty() || count > Pointer::most_targets || !Interval{-most_cells, most_cells}.contains(index))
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
  if (named == nullptr) refuse(place, "amrcc does not support this use of a name in a kernel");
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
  const auto refuse_as = [&](const char* cause) {
    refuse(place, fmt::format("a kernel cannot use '{}', {}", declaration.getName().str(), cause),
           {{declaration.getLocation(), "make it constexpr, or pass its value as an argument"}});
  };
  if (type->isReferenceType() && initialiser != nullptr) return scalar(*initialiser);
  const auto* record = type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (!type.isConstant(*context_) || (record != nullptr && record->hasMutableFields()))
    refuse_as(declaration.isStaticLocal() ? "a static variable that can change" : "a global variable that can change");
  if (initialiser == nullptr) refuse_as("whose definition is not visible");
  if (holds_pointer(type) && !type->getBaseElementTypeUnsafe()->isFunctionPointerType())
    refuse_as("which points into the host's memory");

  Value& value = constants_.emplace_back(unknown(type, place));
  Cell address = pointer_to(Address::null_object - static_cast<int>(constants_.size()));
  constant_places_[&declaration] = address;
  if (const APValue* known = definition->evaluateValue()) {
    value = layout_.from_constant(*known, type);
    return address;
  }
  if (declaration.isStaticLocal()) refuse_as("a static variable that would be set by whichever point comes first");
  // The kernels' copy is initialised apart from the host's, so it must follow the rules of a kernel to be equal.
  try {
    value = evaluate(*initialiser);
  } catch (const Refusal& refusal) {
    refuse(place, fmt::format("a kernel cannot use '{}', whose value depends on the host", declaration.getName().str()),
           {refusal.error, {declaration.getLocation(), "pass its value as an argument"}});
  }
  return address;
}

}  // namespace amrcc
