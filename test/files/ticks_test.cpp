// The words of a picture's scales. test_figures.py checks where they are drawn.
#include <gtest/gtest.h>

#include <cmath>
#include <random>
#include <string>

#include "io/picture/rasterizer.hpp"
#include "io/picture/ticks.hpp"

namespace files {
namespace {

namespace picture = amr::detail::picture;

picture::Scale scale_of(double least, double greatest, double room) {
  return picture::scale_for({least, greatest}, [room](const std::string&) { return room; });
}

std::string words_of(double least, double greatest, double room = 0.15) {
  const picture::Scale scale = scale_of(least, greatest, room);
  std::string words = scale.caption("u", "K") + ':';
  for (const picture::Tick& tick : scale.ticks) words += ' ' + tick.label;
  return words;
}

TEST(Ticks, AreRoundAndShort) {
  EXPECT_EQ(words_of(0, 1), "u (K): 0 0.2 0.4 0.6 0.8 1.0");
  EXPECT_EQ(words_of(-0.1, 0.3), "u (K): −0.1 0 0.1 0.2 0.3");
  EXPECT_EQ(words_of(0, 12800), "u (K): 0 2000 4000 6000 8000 10000 12000");
  EXPECT_EQ(words_of(0, 1, 0.4), "u (K): 0 0.5 1.0");
  EXPECT_EQ(words_of(0, 3e-7), "u (10⁻⁷ K): 0 0.5 1.0 1.5 2.0 2.5 3.0");
  EXPECT_EQ(words_of(-2e12, 2e12), "u (10¹² K): −2 −1 0 1 2");
  EXPECT_EQ(words_of(300, 300.000004), "u − 300 (10⁻⁶ K): 0 1 2 3 4");
  EXPECT_EQ(words_of(-500400, -500000), "u (10⁵ K): −5.004 −5.003 −5.002 −5.001 −5.000");
  EXPECT_EQ(words_of(0, 0), "u (K): 0");
  EXPECT_EQ(words_of(293.15, 293.15), "u (K): 293.15");
  EXPECT_EQ(words_of(1 - 2e-16, 1 + 2e-16), "u (K): 1");
  EXPECT_EQ(picture::quantity_text(-2.5e-7, "s"), "−2.5×10⁻⁷ s");
  EXPECT_EQ(picture::quantity_text(0.1 + 0.2, ""), "0.3");
}

TEST(Ticks, LabelsTellTheValuesAtTheirPlaces) {
  std::mt19937 random(1);
  const auto between = [&](double least, double greatest) {
    return std::uniform_real_distribution(least, greatest)(random);
  };
  for (int round = 0; round < 2000; ++round) {
    const double least = between(-1, 1) * std::pow(10, round % 2 == 0 ? between(-8, 8) : between(-290, 290));
    const double greatest = least + (std::abs(least) * std::pow(10, between(-11, 2)));
    const double room = between(0.01, 2);
    const picture::Scale scale = scale_of(least, greatest, room);
    ASSERT_FALSE(scale.ticks.empty());
    for (double last = -HUGE_VAL; const auto& [share, label] : scale.ticks) {
      const double number =
          label.starts_with("−") ? -std::stod(label.substr(std::string("−").size())) : std::stod(label);
      ASSERT_NEAR((scale.offset + (number * std::pow(10, scale.exponent)) - least) / (greatest - least), share, 1e-3);
      ASSERT_GE(share - last, room - 1e-3);
      ASSERT_LE(picture::text_width(label, 20), picture::text_width(picture::widest_label, 20)) << label;
      last = share;
    }
  }
}

TEST(Font, HasTheLettersOfUnitsAndShowsOthersAsABox) {
  const auto drawn = [](const char* letter) { return picture::text_mask(letter, 20, 100).coverage; };
  EXPECT_EQ(drawn("東"), drawn("京"));
  for (const char* letter : {"µ", "²", "φ", "°", "Å", "−", "×", "⁻", "⁹", "…"}) EXPECT_NE(drawn(letter), drawn("東"));
  EXPECT_EQ(drawn("\xff"), drawn("\uFFFD"));
}

}  // namespace
}  // namespace files
