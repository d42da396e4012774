// The text of errors.
#pragma once

#include <array>
#include <cstddef>
#include <iomanip>
#include <new>
#include <sstream>
#include <string>

#include <amr/error.hpp>

namespace amr::detail {

template <class... Parts>
std::string text(const Parts&... parts) {
  std::ostringstream stream;
  (stream << ... << parts);
  return stream.str();
}

template <class... Parts>
[[noreturn, gnu::cold]] void fail(const Parts&... parts) {
  throw Error(text(parts...));
}

/// `work`, but failing with `message()` if memory runs out.
template <class Message, class Work>
auto explained(Message message, Work work) {
  return [=] {
    try {
      return work();
    } catch (const std::bad_alloc&) {
      fail(message());
    }
  };
}

/// For example "1.50 GiB".
inline std::string memory_size(double bytes) {
  constexpr std::array units{"bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  std::size_t unit = 0;
  for (; bytes >= 1024 && unit + 1 < units.size(); ++unit) bytes /= 1024;
  return text(std::fixed, std::setprecision(unit == 0 ? 0 : 2), bytes, ' ', units[unit]);
}

}  // namespace amr::detail
