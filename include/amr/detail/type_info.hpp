// The type of a kernel's argument as a run-time value, so that another language can check a value and lay it out.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace amr::detail {

enum class TypeKind : std::uint8_t {
  boolean,
  signed_integer,
  unsigned_integer,
  real,         ///< float or double
  complex,      ///< two of `element`
  enumeration,  ///< stored as `element`
  array,        ///< `count` of `element`, whether it is built in or a std::array
  record,
  opaque,  ///< anything else, such as a union or a long double, of which only the size is known
};

struct TypeInfo;

struct MemberInfo {
  const char* name;  ///< empty for a base class or an anonymous member, whose own members count as the record's
  const TypeInfo* type;
  std::size_t offset;  ///< in bytes
  /// A bit-field has `bits` bits, which start so many above the lowest of the byte at `offset`. Both are otherwise 0.
  int first_bit;
  int bits;
};

struct EnumeratorInfo {
  const char* name;
  std::uint64_t value;  ///< modulo 2^64
};

struct TypeInfo {
  TypeKind kind;
  const char* name;  ///< as in C++, with its namespaces
  std::size_t bytes;
  std::size_t alignment;
  const TypeInfo* element = nullptr;
  std::size_t count = 0;
  std::span<const MemberInfo> members{};
  std::span<const EnumeratorInfo> enumerators{};
};

}  // namespace amr::detail
