#include "frontend/columns.hpp"

#include <algorithm>

#include <clang/AST/Decl.h>
#include <fmt/format.h>

#include "frontend/diagnostics.hpp"

namespace amrcc {
namespace {

constexpr std::size_t most_carried_numbers = 256;

/// Returns false if it holds anything but numbers, or too many.
bool add_numbers(std::span<const ValueType> types, const ValueType& type, std::size_t byte,
                 std::vector<CarriedNumber>& numbers) {
  const auto add = [&](std::string name) {
    numbers.push_back({std::move(name), byte, type.bytes});
    return type.bytes <= sizeof(double) && numbers.size() <= most_carried_numbers;
  };
  if (type.kind == TypeKind::boolean || type.kind == TypeKind::real) return add(type.name);
  if (type.kind == TypeKind::signed_integer || type.kind == TypeKind::unsigned_integer)
    return add(fmt::format("::std::int{}_t", 8 * type.bytes));
  if (type.element) {
    const ValueType& element = types[*type.element];
    for (std::size_t at = 0; at < type.bytes; at += element.bytes)
      if (!add_numbers(types, element, byte + at, numbers)) return false;
    return true;
  }
  return type.kind == TypeKind::record && std::ranges::all_of(type.members, [&](const ValueType::Member& member) {
           return member.bits == 0 && add_numbers(types, types[member.type], byte + (member.first_bit / 8), numbers);
         });
}

}  // namespace

void settle_dimensions(const clang::FunctionDecl& declaration, Function& function) {
  function.dimensions = marches(function.role) ? 3 : 0;
  for (const Parameter& parameter : function.parameters)
    function.dimensions = std::max(function.dimensions, parameter.dimensions);
  for (unsigned number = 0; Parameter & parameter : function.parameters) {
    const clang::SourceLocation place = declaration.getParamDecl(number++)->getLocation();
    if (parameter.dimensions != 2 || function.dimensions != 3) continue;
    if (!parameter.is_field())
      throw Refusal{{place, fmt::format("'{}' has 2 dimensions, but the function runs in 3", parameter.name)},
                    {{place, "only a field may have 2, if it lies on the surface of a layered mesh"}}};
    if (parameter.is_written() && !marches(function.role))
      throw Refusal{
          {place,
           fmt::format("'{}' has 2 dimensions, so every layer would write the same point of it", parameter.name)},
          {{place, "only an [[amr::upward]] or [[amr::downward]] function may write a field on the surface"}}};
    parameter.on_surface = true;
  }
}

void describe_carried(const clang::FunctionDecl& declaration, std::span<const ValueType> types, Function& function) {
  const clang::QualType type = function.parameters.empty() ? clang::QualType() : declaration.getParamDecl(0)->getType();
  if (type.isNull() || !type->isLValueReferenceType() || type.getNonReferenceType().isConstQualified() ||
      function.parameters[0].kind != Parameter::Kind::value || function.parameters[0].entry_bytes > 0)
    throw Refusal{{declaration.getLocation(),
                   "a column's function has the form 'void f(T& carried, ...)', and passes that from layer to layer"}};
  const Parameter& carried = function.parameters[0];
  if (!add_numbers(types, types[carried.value_type], 0, function.carried) || function.carried.empty())
    throw Refusal{{declaration.getParamDecl(0)->getLocation(),
                   fmt::format("'{}' cannot be carried from layer to layer", carried.name)},
                  {{declaration.getParamDecl(0)->getLocation(),
                    fmt::format("use a number, or a std::array or plain struct of 1 to {} numbers without bit-fields",
                                most_carried_numbers)}}};
}

}  // namespace amrcc
