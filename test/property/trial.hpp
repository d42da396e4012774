// Seeded, repeatable runs of a property.
//
// AMR_TEST_SCALE multiplies the number of trials. AMR_TEST_SEED runs only the trial that a failure names.
#pragma once

#include <cstdint>
#include <functional>
#include <iterator>
#include <random>
#include <stdexcept>
#include <string>

namespace property {

/// Thrown where the product and the model differ.
class Mismatch : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// One run of a property: its random choices, and a log to print if it fails.
class Trial {
 public:
  Trial(int number, std::uint64_t stream) : number_(number), engine_(stream + number) {}

  /// The entry of `options` whose turn it is, so that consecutive trials miss none.
  template <class Range>
  [[nodiscard]] auto in_turn(const Range& options) const {
    return options[number_ % std::size(options)];
  }
  template <class Range>
  auto pick(const Range& options) {
    return options[bits() % std::size(options)];
  }
  // The standard's distributions differ between libraries, so a seed would not travel.
  std::uint64_t bits() { return engine_(); }
  int integer(int least, int greatest) { return least + static_cast<int>(bits() % (greatest - least + 1)); }
  double real(double least, double greatest) {
    return least + ((greatest - least) * static_cast<double>(bits() >> 11U) * 0x1p-53);
  }
  bool chance(double probability) { return real(0, 1) < probability; }

  void note(const std::string& line) { log_ += "  " + line + "\n"; }
  [[nodiscard]] const std::string& log() const { return log_; }

 private:
  int number_;
  std::mt19937_64 engine_;
  std::string log_;
};

/// Runs `property` until a trial throws, and reports that as a failure of the present test.
void check(int trials, const std::function<void(Trial&)>& property);

}  // namespace property
