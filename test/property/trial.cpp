#include "trial.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <cstdlib>

namespace property {
namespace {

/// Gives each test its own random numbers.
std::uint64_t stream_of_present_test() {
  const testing::TestInfo& test = *testing::UnitTest::GetInstance()->current_test_info();
  std::uint64_t stream = 0;
  for (const char letter : std::string(test.test_suite_name()) + test.name()) stream = (stream * 1000003) + letter;
  return stream;
}

double setting(const char* variable, double otherwise) {
  const char* text = std::getenv(variable);
  return text != nullptr ? std::stod(text) : otherwise;
}

}  // namespace

void check(int trials, const std::function<void(Trial&)>& property) {
  const int only = static_cast<int>(setting("AMR_TEST_SEED", -1));
  const int end = only >= 0 ? only + 1 : static_cast<int>(std::ceil(trials * setting("AMR_TEST_SCALE", 1)));
  for (int number = only >= 0 ? only : 0; number < end; ++number) {
    Trial trial(number, stream_of_present_test());
    try {
      property(trial);
    } catch (const std::exception& failure) {
      FAIL() << failure.what() << "\nRepeat it with AMR_TEST_SEED=" << number << ". It came after:\n" << trial.log();
    }
  }
}

}  // namespace property
