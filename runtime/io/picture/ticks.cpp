#include "io/picture/ticks.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <cstdlib>

namespace amr::detail::picture {
namespace {

/// Those of `widest_label`.
constexpr int most_digits = 5;
constexpr int most_intervals = 8;

/// Its range holds the difference of any two doubles, and the powers of ten around the least of them.
using Wide = long double;

Wide power_of_ten(int exponent) { return std::pow(Wide{10}, exponent); }
int decade_of(Wide number) { return static_cast<int>(std::floor(std::log10(number))); }
int digits_in(std::int64_t number) { return static_cast<int>(std::to_string(std::abs(number)).size()); }

std::string power_text(int exponent) {
  constexpr std::array superscripts{"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
  std::string power = exponent < 0 ? "10⁻" : "10";
  for (const char digit : std::to_string(std::abs(exponent))) power += superscripts.at(digit - '0');
  return power;
}

/// `count` × 10^`exponent`, in fixed notation.
std::string decimal_text(std::int64_t count, int exponent) {
  if (count == 0) return "0";
  std::string digits = std::to_string(std::abs(count));
  if (exponent >= 0) {
    digits.append(exponent, '0');
  } else {
    digits = std::string(std::max(0, 1 - exponent - digits_in(count)), '0') + digits;
    digits.insert(digits.end() + exponent, '.');
  }
  return count < 0 ? "−" + digits : digits;
}

/// Labels the numbers `counts` × 10^`exponent`, which ascend. Integers keep rounding errors out of the labels.
Scale labelled(const std::vector<std::int64_t>& counts, int exponent) {
  const auto digits_beyond = [&](std::int64_t offset) {
    return std::max(digits_in(counts.front() - offset), digits_in(counts.back() - offset));
  };
  const std::int64_t offset = digits_beyond(0) > most_digits ? counts.front() / 100 * 100 : 0;
  const int digits = digits_beyond(offset);
  Scale scale{.offset = static_cast<double>(offset * power_of_ten(exponent))};
  const bool is_zero = counts.front() == 0 && counts.back() == 0;
  if (!is_zero && (digits + exponent > most_digits || 1 - exponent > most_digits))
    scale.exponent = exponent + digits - 1;
  for (const std::int64_t count : counts)
    scale.ticks.push_back({0.5, decimal_text(count - offset, exponent - scale.exponent)});
  return scale;
}

Scale scale_of_constant(double value) {
  if (value == 0) return labelled({0}, 0);
  int exponent = decade_of(std::abs(value)) + 1 - most_digits;
  std::int64_t count = std::llround(value / power_of_ten(exponent));
  for (; count % 10 == 0; count /= 10) ++exponent;
  return labelled({count}, exponent);
}

/// At the multiples of `factor` × 10^`exponent`, of which there may be none.
Scale scale_with_step(const Interval& range, int factor, int exponent) {
  const Wide step = factor * power_of_ten(exponent);
  // An end such as 0.3 is round only to within its last bits.
  constexpr Wide slack = 1e-6;
  const auto last = static_cast<std::int64_t>(std::floor((range[1] / step) + slack));
  std::vector<std::int64_t> counts;
  for (auto multiple = static_cast<std::int64_t>(std::ceil((range[0] / step) - slack)); multiple <= last; ++multiple)
    counts.push_back(multiple * factor);
  if (counts.empty()) return {};
  Scale scale = labelled(counts, exponent);
  for (std::size_t at = 0; at < counts.size(); ++at) {
    const Wide share = ((counts[at] * power_of_ten(exponent)) - range[0]) / (Wide{range[1]} - range[0]);
    scale.ticks[at].share = std::clamp(static_cast<double>(share), 0.0, 1.0);
  }
  return scale;
}

}  // namespace

Scale scale_for(const Interval& range, const std::function<double(const std::string&)>& room) {
  const Wide span = Wide{range[1]} - range[0];
  if (span <= Wide{1e-13} * std::max(std::abs(range[0]), std::abs(range[1]))) return scale_of_constant(range[0]);
  Scale crowded;
  for (int exponent = decade_of(span / most_intervals);; ++exponent)
    for (const int factor : {1, 2, 5}) {
      const auto interval = static_cast<double>(factor * power_of_ten(exponent) / span);
      if (interval * most_intervals < 1 - 1e-6) continue;
      Scale scale = scale_with_step(range, factor, exponent);
      if (scale.ticks.empty()) {
        crowded.ticks.resize(1);
        return crowded;
      }
      const auto fits = [&](const Tick& tick) { return room(tick.label) <= interval; };
      if (scale.ticks.size() == 1 || std::ranges::all_of(scale.ticks, fits)) return scale;
      crowded = scale;
    }
}

std::string Scale::caption(const std::string& name, const std::string& unit) const {
  const std::string shifted =
      offset == 0 ? name : name + (offset > 0 ? " − " : " + ") + quantity_text(std::abs(offset), "", 15);
  const std::string scaled =
      exponent == 0 ? unit : (unit.empty() ? "×" + power_text(exponent) : power_text(exponent) + ' ' + unit);
  return scaled.empty() ? shifted : shifted + " (" + scaled + ')';
}

std::string quantity_text(double number, const std::string& unit, int digits) {
  std::array<char, 32> letters{};
  std::string written(letters.data(), std::to_chars(letters.data(), letters.data() + letters.size(), std::abs(number),
                                                    std::chars_format::general, digits)
                                          .ptr);
  if (const std::size_t mark = written.find('e'); mark != std::string::npos)
    written = written.substr(0, mark) + "×" + power_text(std::stoi(written.substr(mark + 1)));
  if (number < 0) written = "−" + written;
  return unit.empty() ? written : written + ' ' + unit;
}

}  // namespace amr::detail::picture
