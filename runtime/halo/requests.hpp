// What a plan reads, and what it asks of other ranks.
#pragma once

#include <array>
#include <cstdint>

#include "halo/scheme.hpp"

namespace amr::detail {

class Storage;
struct VaryingBoundaries;

/// A box that lies in the cells of one node, or in one of its upper sides.
struct Piece {
  Node node;
  Axes sides;
  Box box;  ///< counted from the first point of those cells or that upper side
};

/// A piece of a leaf at `level`. Its owner copies or restricts it, and sends it without gaps, x fastest.
struct Request {
  Piece piece;
  int level;
  int boundary;  ///< as in `Scheme`
  int field;     ///< as in `Job`
};

/// Where the values of a field lie.
struct Source {
  const Storage* storage = nullptr;
  const Scheme* scheme = nullptr;
  const VaryingBoundaries* boundaries = nullptr;  ///< it may be null unless some of the scheme's vary
};

/// A field, and then any that are tied to it.
using Supply = std::array<Source, 3>;

}  // namespace amr::detail
