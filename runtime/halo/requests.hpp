// What a plan reads from blocks of other ranks.
#pragma once

#include <cstdint>

#include "halo/scheme.hpp"

namespace amr::detail {

class Storage;
struct Walls;

/// A box that lies in the cells of one block, or in one of its rims.
struct Piece {
  Index block;
  Axes sides;
  Box box;  ///< counted from the first point of those cells or that rim
};

/// A piece of a block at `level`. Its owner copies or restricts it, and sends it without gaps, x fastest.
struct Request {
  Piece piece;
  int level;
  int wall;  ///< as in `Scheme`
};

/// Where the owner finds the pieces that a plan requests.
struct Supply {
  const Storage* storage = nullptr;
  Scheme scheme{};
  const Walls* walls = nullptr;
};

}  // namespace amr::detail
