// Functions whose descriptions kernel_info_test.cpp reads.
#include <array>
#include <complex>
#include <cstdint>

#include <amr/kernel.hpp>

namespace described {

enum class Phase : std::int8_t { ice = -1, water = 4 };

struct Base {
  std::uint16_t id;
};

struct Material : Base {
  bool is_active;
  double weights[2];
  std::array<float, 3> axis;
  Phase phase;
  unsigned low : 3;
  unsigned : 7;
  int high : 5;
  std::complex<double> index;
  union {
    int whole;
    float real;
  } either;
};

struct Layer {
  float depth;
  std::int64_t count;
};

[[amr::kernel]] void mix(amr::In<std::array<float, 3>, 2> velocity, Material material, amr::Point<2> p,
                         amr::InOut<double, 2> out, amr::Table<Layer> layers, int offset = 2 + 5) {
  out() += velocity(1, 0)[2] + material.id + (material.weights[1] * material.axis[2]) + material.high +
           static_cast<int>(material.phase) + static_cast<double>(layers[0].count) + offset + (0 * p.index(0));
}

[[amr::red_black]] std::int64_t relax(amr::In<std::int64_t, 3> u, Layer layer) { return u(1, 0, 0) + layer.count; }

[[amr::restrict]] double lowest(amr::In<double, 2> fine) { return fine(0, 0); }

}  // namespace described
