// Structs with members of many kinds. Each function returns what it was given.
#include <array>
#include <complex>
#include <cstdint>

#include <amr/kernel.hpp>

using Point = amr::Point<2>;

enum class Phase : std::int8_t { ice = -1, water = 4 };

struct Base {
  std::uint16_t id = 7;
};

/// A slab of rock.
struct Layer {
  float depth = 1.5F;
  const std::int64_t count;
};

struct alignas(64) Material : Base {
  struct Grain {
    int size = 3;
    int shape = 5;
  };

  bool is_active;
  double weights[2];
  Phase phase = Phase::water;
  unsigned low : 3;
  unsigned : 7;
  int high : 5 = -2;
  std::complex<double> index;
  union {
    int whole;
    float real;
  } either;
  Grain grain;
  std::array<Layer, 2> layers;
  struct {
    double in = 0.25;
  } unnamed;
};

[[amr::max]] std::array<double, 11> members(Point /*p*/, const Material& m) {
  return {1.0 * m.id,   1.0 * m.is_active, m.weights[1],         1.0 * static_cast<int>(m.phase),    1.0 * m.low,
          1.0 * m.high, m.index.imag(),    1.0 * m.either.whole, 1.0 * m.grain.size * m.grain.shape, m.layers[1].depth,
          m.unnamed.in};
}

template <class T>
struct Grid {
  int cells = 4;
  T spacing = T{1} / cells;
  T area = spacing * spacing;
};

using Square = Grid<double>;

struct Derived : Base {
  int twice = 2 * id;
};

struct Constructed {
  constexpr explicit Constructed(double given = 4) : value(given), inverse(1 / given) {}
  double value;
  double inverse;
};

[[amr::max]] std::array<double, 4> derived(Point /*p*/, amr::Table<Layer> layers, Grid<double> grid = {},
                                           Derived other = {}, Constructed made = Constructed(4)) {
  double sum = 0;
  for (const Layer& layer : layers) sum += layer.depth * static_cast<double>(layer.count);
  return {sum, grid.area, 1.0 * other.twice, made.inverse};
}
