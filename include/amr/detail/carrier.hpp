// What a column's function carries from layer to layer. Between two layers it lies in a field on the surface, with a
// component for each of its numbers, so that neighbouring columns vectorise.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstring>
#include <utility>

#include <amr/detail/anywhere.hpp>

namespace amr::detail {

/// A number of type `S` that starts `Byte` bytes into an object.
template <class S, std::size_t Byte>
struct CarriedNumber {
  template <class Word>
  AMR_DETAIL_ANYWHERE static Word packed(const void* whole) {
    S number;
    memcpy(&number, static_cast<const char*>(whole) + Byte, sizeof number);
    return converted<Word>(number);
  }
  template <class Word>
  AMR_DETAIL_ANYWHERE static void unpack(Word word, void* whole) {
    const S number = converted<S>(word);
    memcpy(static_cast<char*>(whole) + Byte, &number, sizeof number);
  }

 private:
  /// A word holds the value of any narrower number exactly.
  template <class To, class From>
  AMR_DETAIL_ANYWHERE static To converted(From from) {
    if constexpr (sizeof(To) == sizeof(From))
      return std::bit_cast<To>(from);
    else
      return static_cast<To>(from);
  }
};

/// `Word` is a float or a double, and as wide as the widest of `Numbers`.
template <class Word, class... Numbers>
struct Carrier {
  using Words = std::array<Word, sizeof...(Numbers)>;

  template <class Carried>
  AMR_DETAIL_ANYWHERE static Words pack(const Carried& carried) {
    return {Numbers::template packed<Word>(&carried)...};
  }

  /// `start` in the first layer, and otherwise what was packed.
  template <class Carried>
  AMR_DETAIL_ANYWHERE static Carried resume(Carried start, const Words& words, bool is_first) {
    unpack(&start, pack(start), words, is_first, std::index_sequence_for<Numbers...>{});
    return start;
  }

 private:
  template <std::size_t... N>
  AMR_DETAIL_ANYWHERE static void unpack(void* carried, const Words first, const Words later, bool is_first,
                                         std::index_sequence<N...> /*all*/) {
    (Numbers::unpack(is_first ? Word{first[N]} : Word{later[N]}, carried), ...);
  }
};

}  // namespace amr::detail
