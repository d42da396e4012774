#include "formats/height_map.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <stdexcept>
#include <string>

namespace les {
namespace {

using formats::HeightMap;
using formats::parse_height_map;

const std::string header = "ncols 3\nnrows 2\nxllcorner 500100\nyllcorner 4000200\ncellsize 2.5\n";

TEST(HeightMap, ReadsTheSameHoweverItWasSaved) {
  const std::string texts[] = {
      header + "1.5 0 3\n4 5 6\n",
      "NCOLS  3\r\nNROWS\t2\r\nXLLCORNER 500100\r\nYLLCORNER 4000200\r\nCELLSIZE 2.5\r\n 1.5 0 3 \r\n\r\n 4 5 6",
      "\xEF\xBB\xBF" + header + "NODATA_value 99\n1.5 99 3\n4 5 6\n\n\n",
      "Roofs of the old town\n\n" + header + "1,5 -9999 3\r4 5 6\r",
      header + "nodata_value nan\n1.5 NaN 3e0\n+4 5 6\n",
      header + "NODATA_value 3.4028234663852886e+38\n1.5 3.402823e+38 3\n4 5 6\n",
      "nrows 2\nncols 3\ndx 2.5\ndy 2.5\nxllcenter 500101.25\nyllcentre 4000201.25\n1.5 -0.2 3\n4 5 6\n",
      header + "1.5 0 3 4 5 6\n",
      header + "1.5 0\n3\n4 5\n6\n",
  };
  for (const std::string& text : texts) {
    SCOPED_TRACE(text);
    const HeightMap map = parse_height_map(text, "map");
    EXPECT_THAT(map.heights, testing::ElementsAre(1.5, testing::Not(testing::Gt(0)), 3, 4, 5, 6));
    EXPECT_EQ(map.at({500103, 4000204}), 0);
    EXPECT_EQ(map.at({500100.1, 4000200.1}), 4);
    EXPECT_EQ(map.at({500107.4, 4000204.9}), 3);
    EXPECT_EQ(map.at({500107.6, 4000204.9}), 0);
    EXPECT_EQ(map.at({500100.1, 4000199.9}), 0);
  }
}

TEST(HeightMap, IsRefusedWithItsLine) {
  const std::pair<std::string, const char*> faults[] = {
      {header + "1 2 3\n", "map:6: the map ends after 1 rows"},
      {header, "map:5: the map ends after 0 rows"},
      {header + "1 2 3\r\n\r\n4 5\r\n", "map:8: this row has 2 values"},
      {header + "1 2 3 4\n5 6 7\n", "map:6: this row has 4 values"},
      {header + "1 2\n3 4\n5 6\n", "map:6: this row has 2 values"},
      {header + "1 2 3\n4 5 6\n7 8 9\n", "map:8: this is row 3"},
      {header + "1 2 3\n4 x 6\n", "map:7: 'x' is not a height"},
      {header + "1 2 3\n4 inf 6\n", "map:7: 'inf' is not a height"},
      {header + "ncols 3\n", "map:6: 'ncols' is given twice"},
      {header + "xllcenter 3\n1 2 3\n", "map:6: the header has both"},
      {"ncols 2.5\n1 2", "map:1: 'ncols' must be a whole number"},
      {"ncols 1\nnrows 1\nxllcorner 0\nyllcorner 0\n1\n", "map:5: the header has ended without 'cellsize'"},
      {"ncols 1e6\nnrows 1e6\nxllcorner 0\nyllcorner 0\ncellsize 1\n1\n", "and the limit is"},
      {std::string("n\0c\0", 4), "map:1: this is UTF-16"},
      {"", "map:1: this is no ESRI ASCII grid"},
  };
  for (const auto& [text, message] : faults)
    EXPECT_THAT([&] { parse_height_map(text, "map"); },
                testing::ThrowsMessage<std::runtime_error>(testing::HasSubstr(message)));
}

}  // namespace
}  // namespace les
