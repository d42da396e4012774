#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <initializer_list>
#include <string_view>

#include <amr/error.hpp>

namespace unit {

using Phrases = std::initializer_list<std::string_view>;

inline void expect_error(Phrases phrases, const std::function<void()>& call) {
  try {
    call();
    ADD_FAILURE() << "no error that says " << testing::PrintToString(phrases);
  } catch (const amr::Error& error) {
    const std::string_view text = error.what();
    for (const std::string_view phrase : phrases)
      EXPECT_NE(text.find(phrase), std::string_view::npos) << "\"" << phrase << "\" is not in: " << text;
  }
}

}  // namespace unit
