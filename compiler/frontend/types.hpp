// Questions about Clang's types and declarations that the frontend and the analysis share.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include <clang/AST/Type.h>

#include "description.hpp"

namespace amrcc {

/// In one object, and so in one point of a field.
constexpr std::int64_t most_numbers = 1 << 20;

/// In, Out, InOut, Point or Child.
struct LibraryClass {
  Parameter::Kind kind;
  clang::QualType element;  ///< null for a Point or a Child
  int dimensions;
};

std::optional<LibraryClass> as_library_class(const clang::CXXRecordDecl* record);

/// Particle, Sample or Deposit. The interpreter follows their members as it does a user's.
std::optional<LibraryClass> as_particle_class(const clang::CXXRecordDecl* record);

/// Null unless `record` is an amr::Table.
clang::QualType entry_of_table(const clang::CXXRecordDecl* record);

/// Whether it is float or double.
bool is_real(clang::QualType type);

/// A std::array, or anything else as an array of one.
struct ArrayShape {
  clang::QualType scalar;
  int count;
};

bool is_std_array(const clang::CXXRecordDecl* record);
ArrayShape array_shape(clang::QualType type);

/// Whether an object of this type holds a pointer or a reference.
bool holds_pointer(clang::QualType type);

/// The first class within an object of this type whose layout a `#pragma pack` outside the library has changed.
const clang::CXXRecordDecl* find_packed_by_pragma(clang::QualType type);

/// Without `__builtin_`.
std::string bare_name(const clang::FunctionDecl& function);

}  // namespace amrcc
