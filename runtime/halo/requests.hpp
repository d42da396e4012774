// What a plan reads from blocks of other ranks.
#pragma once

#include <cstdint>

#include "halo/scheme.hpp"

namespace amr::detail {

class Storage;
struct VaryingBoundaries;

/// A box that lies in the cells of one block, or in one of its upper sides.
struct Piece {
  Index block;
  Axes sides;
  Box box;  ///< counted from the first point of those cells or that upper side
};

/// A piece of a block at `level`. Its owner copies or restricts it, and sends it without gaps, x fastest.
struct Request {
  Piece piece;
  int level;
  int boundary;  ///< as in `Scheme`
};

/// Where the owner finds the pieces that a plan requests.
struct Supply {
  const Storage* storage = nullptr;
  Scheme scheme{};
  const VaryingBoundaries* boundaries = nullptr;
};

}  // namespace amr::detail
