// Questions about Clang's types and declarations that the frontend and the analysis share.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <clang/AST/Type.h>
#include <clang/Basic/SourceLocation.h>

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

/// A fault in the user's code. Whoever catches it reports it.
struct Refusal {
  struct Remark {
    clang::SourceLocation place;
    std::string text;
  };
  Remark error;
  std::vector<Remark> notes{};
};

/// It has the same parts, but the build goes on.
using Warning = Refusal;

}  // namespace amrcc
