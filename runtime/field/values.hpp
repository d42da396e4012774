#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <new>

#include "device/device.hpp"

namespace amr::detail {

/// Calls `visit` with a zero of the element's scalar type.
template <class Visit>
void with_scalar_type(Element element, Visit visit) {
  if (element.scalar_bytes == 4) return element.integer ? visit(std::int32_t{}) : visit(float{});
  return element.integer ? visit(std::int64_t{}) : visit(double{});
}

/// Zeroed memory on a device, with one aligned array for each component.
class Values {
 public:
  Values() = default;
  /// Throws std::bad_alloc.
  Values(Backend& backend, Element element, std::int64_t size)
      : scalar_bytes_(element.scalar_bytes), stride_(padded(size)), components_(element.components) {
    if (static_cast<double>(stride_) * scalar_bytes_ * components_ > 0x1p60) throw std::bad_alloc();
    buffer_ = backend.allocate(static_cast<std::size_t>(stride_) * scalar_bytes_ * components_);
  }

  [[nodiscard]] bool can_hold(int components, std::int64_t size) const {
    return components <= components_ && size <= stride_;
  }

  /// New memory that can hold both what this can and what is asked. What has grown before gets some to spare.
  [[nodiscard]] Values grown(Backend& backend, Element element, std::int64_t size) const {
    element.components = std::max(element.components, components_);
    return {backend, element, size <= stride_ ? stride_ : std::max(size, stride_ + (stride_ / 4))};
  }

  /// From one scalar of one component onwards.
  [[nodiscard]] Array array(int component = 0, std::int64_t offset = 0) const {
    return {buffer_.get() + (((component * stride_) + offset) * scalar_bytes_), stride_};
  }

 private:
  /// An odd number of cache lines or of pairs of them, so that components do not share cache sets.
  static std::int64_t padded(std::int64_t size) { return (((size + 15) / 16) | 1) * 16; }

  Buffer buffer_;
  int scalar_bytes_ = 0;
  std::int64_t stride_ = 0;
  int components_ = 0;
};

}  // namespace amr::detail
