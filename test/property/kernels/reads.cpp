// Copies the value at an offset that is known only at run time, so one kernel can show a whole halo.
#include <amr/kernel.hpp>
#include <array>
#include <cstdint>

#include "elements.hpp"
#include "formulae.hpp"

namespace reads {

using amr::In;
using amr::Out;
using Offset = std::array<int, 3>;

template <class T, int D, int R>
[[amr::kernel]] [[amr::reach(R)]] void read(In<T, D> u, Out<T, D> v, const Offset& offset) {
  v() = formulae::at<D>(u, offset[0], offset[1], offset[2]);
}

template void read<float, 2, 4>(In<float, 2>, Out<float, 2>, const Offset&);
template void read<double, 2, 4>(In<double, 2>, Out<double, 2>, const Offset&);
template void read<double, 2, 1>(In<double, 2>, Out<double, 2>, const Offset&);
template void read<double, 2, 3>(In<double, 2>, Out<double, 2>, const Offset&);
template void read<std::int32_t, 2, 4>(In<std::int32_t, 2>, Out<std::int32_t, 2>, const Offset&);
template void read<std::int64_t, 2, 4>(In<std::int64_t, 2>, Out<std::int64_t, 2>, const Offset&);
template void read<elements::Doubles, 2, 4>(In<elements::Doubles, 2>, Out<elements::Doubles, 2>, const Offset&);
template void read<elements::Ints, 2, 4>(In<elements::Ints, 2>, Out<elements::Ints, 2>, const Offset&);
template void read<float, 3, 4>(In<float, 3>, Out<float, 3>, const Offset&);
template void read<float, 3, 2>(In<float, 3>, Out<float, 3>, const Offset&);
template void read<double, 3, 4>(In<double, 3>, Out<double, 3>, const Offset&);
template void read<std::int64_t, 3, 4>(In<std::int64_t, 3>, Out<std::int64_t, 3>, const Offset&);
template void read<elements::Floats, 3, 4>(In<elements::Floats, 3>, Out<elements::Floats, 3>, const Offset&);

}  // namespace reads
