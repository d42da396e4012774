# amr_embed_text(<target> <namespace> <constant> <file>)
#
# Gives the target the header "<namespace>/<constant>.hpp", which holds the text of the file as a std::string_view. The
# program then needs no file beside it.
include_guard(GLOBAL)
cmake_policy(PUSH)
cmake_policy(VERSION 3.25)

function(amr_embed_text target namespace constant file)
  cmake_path(ABSOLUTE_PATH file)
  file(READ "${file}" text)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${file}")
  # No text holds its own hash, so none can end the literal.
  string(MD5 delimiter "${text}")
  string(SUBSTRING ${delimiter} 0 16 delimiter)
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${target}.embedded")
  file(CONFIGURE OUTPUT "${folder}/${namespace}/${constant}.hpp" @ONLY CONTENT [[
// Written by amr_embed_text.
#pragma once

#include <string_view>

namespace @namespace@ {

inline constexpr std::string_view @constant@ = R"@delimiter@(@text@)@delimiter@";

}  // namespace @namespace@
]])
  target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${folder}>")
endfunction()

cmake_policy(POP)
