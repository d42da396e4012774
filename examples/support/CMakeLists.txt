add_library(example_support STATIC
  command_line.cpp
  folder.cpp
  mesh_settings.cpp
  monitor.cpp
  output.cpp
  progress.cpp
  run_file.cpp
  schedule.cpp
  spelling.cpp)
cmake_path(GET CMAKE_CURRENT_SOURCE_DIR PARENT_PATH examples_dir)
target_include_directories(example_support PUBLIC ${examples_dir})
# It only reads and reports, and its libraries take a minute to optimise fully.
target_compile_options(example_support PRIVATE $<IF:$<OR:$<BOOL:${AMR_SANITIZE}>,$<CONFIG:Debug>>,-O0,-O1>)
target_link_libraries(example_support
  PUBLIC amrcc::runtime fmt::fmt
  PRIVATE CLI11::CLI11 tomlplusplus::tomlplusplus)

# Gives `target` the header "<name>/<constant>.hpp", which holds the text of a file as `<name>::<constant>`. The
# program then needs no file beside it.
function(embed_text target name constant file)
  file(READ ${file} text)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/embedded_text.hpp.in embedded/${name}/${constant}.hpp @ONLY)
  target_include_directories(${target} PUBLIC ${CMAKE_CURRENT_BINARY_DIR}/embedded)
endfunction()

function(embed_default_run_file target name)
  embed_text(${target} ${name} default_run_file default.toml)
endfunction()
