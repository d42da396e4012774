// Takes the place of hdf5.cpp in a build without HDF5.
#include "fail.hpp"
#include "io/hdf5.hpp"

namespace amr::detail::hdf5 {
namespace {

[[noreturn]] void refuse() { fail("this program was built without HDF5. See the CMake option AMR_HDF5"); }

}  // namespace

std::vector<std::int64_t> create(const Path& /*path*/, const Outline& /*outline*/) { refuse(); }

Reader::Reader(const Path& /*path*/) { refuse(); }
bool Reader::has(const std::string& /*path*/) const { refuse(); }
std::vector<std::string> Reader::members(const std::string& /*group*/) const { refuse(); }
std::optional<std::int64_t> Reader::number(const std::string& /*owner*/, const std::string& /*name*/) const {
  refuse();
}
Reader::Description Reader::describe(const std::string& /*path*/) const { refuse(); }
void Reader::read(const std::string& /*path*/, std::span<const Rows> /*runs*/, std::span<std::byte> /*into*/) const {
  refuse();
}

}  // namespace amr::detail::hdf5
