# The flags with which amrcc reads a kernel file, and with which its output is compiled.

# Sets properties of a source whose path may hold $<CONFIG>.
function(_amr_set_source_properties target path)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "")
  get_property(multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  set(configs any)
  if(multi_config)
    set(configs ${CMAKE_CONFIGURATION_TYPES})
  endif()
  foreach(config IN LISTS configs)
    string(REPLACE "$<CONFIG>" "${config}" source "${path}")
    set_source_files_properties("${source}" TARGET_DIRECTORY ${target} PROPERTIES ${arg_UNPARSED_ARGUMENTS})
  endforeach()
endfunction()

# Makes a source C++ with exact arithmetic and the given flags, which come after the target's own and so win. The user's
# warnings are left to the header, which holds the same code.
function(_amr_set_source_options target path)
  # These checks keep accessors from folding away, and a sanitized file then takes minutes to compile. Every load and
  # store is still checked by AddressSanitizer.
  set(options -fno-fast-math -w -Wno-psabi -fno-sanitize=null,alignment,pointer-overflow,object-size,vptr
              -fno-sanitize-address-use-after-scope ${ARGN})
  _amr_set_source_properties(${target} "${path}"
    LANGUAGE CXX COMPILE_OPTIONS "${options}" SKIP_UNITY_BUILD_INCLUSION ON SKIP_PRECOMPILE_HEADERS ON)
  if(path MATCHES "[.]amr[.](cpp|cu)$")
    _amr_set_source_properties(${target} "${path}" GENERATED ON)
  endif()
endfunction()

# The flags that make the CPU's loops fast.
function(_amr_kernel_options result portable fuse)
  set(options -O3 -fno-math-errno -fno-trapping-math ${_amr_own_kernel_options})
  if(CMAKE_CXX_COMPILER_ID MATCHES "Clang")
    # Its `flatten` goes only one call deep, and a loop vectorises only if all calls are inlined.
    list(APPEND options -mllvm=-inline-instr-cost=0 -mllvm=-inline-call-penalty=0)
  else()
    # A loop stays scalar unless its accessors fold away. GCC leaves structs of their size in memory when it tunes for
    # AMD, and gives up on a large kernel. Inlining helpers from the bottom up makes the folding quick.
    list(APPEND options --param=sra-max-scalarization-size-Ospeed=136 --param=sccvn-max-alias-queries-per-access=100000
                        --param=early-inlining-insns=100000 --param=max-completely-peeled-insns=600)
    # It would turn a pointer into an integer to move it out of a branch, and then forget what that can point to.
    list(APPEND options -fwrapv-pointer)
    # It would copy a whole kernel for a tile's first rows and for its last, which crowds the cache of instructions.
    list(APPEND options -fno-split-loops)
  endif()
  if(fuse)
    list(APPEND options -ffp-contract=fast)
  else()
    list(APPEND options -ffp-contract=off)
  endif()
  if(NOT portable AND NOT CMAKE_CROSSCOMPILING)
    if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
      list(APPEND options -march=native -mprefer-vector-width=512)
    else()
      list(APPEND options -mcpu=native)
    endif()
  endif()
  set(${result} ${options} PARENT_SCOPE)
endfunction()

# Writes the target's include paths and definitions to a file, one to a line. CMake rewrites that file only when they
# change, and can evaluate conditions on the language here, as it cannot in a command.
function(_amr_write_flags target path)
  set(flags "")
  separate_arguments(global UNIX_COMMAND "${CMAKE_CXX_FLAGS}")
  foreach(config IN LISTS CMAKE_BUILD_TYPE CMAKE_CONFIGURATION_TYPES)
    string(TOUPPER "${config}" upper)
    separate_arguments(of_config UNIX_COMMAND "${CMAKE_CXX_FLAGS_${upper}}")
    list(JOIN of_config "\n" of_config)
    string(APPEND flags "$<$<CONFIG:${config}>:${of_config}>\n")
  endforeach()
  set(definitions "$<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>")
  set(includes "$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>")
  list(JOIN global "\n" global)
  file(GENERATE OUTPUT "${path}" CONTENT
"$<$<NOT:$<STREQUAL:${definitions},>>:-D$<JOIN:${definitions},\n-D>>
-I$<JOIN:${includes},\n-I>
${global}
${flags}$<JOIN:$<TARGET_PROPERTY:${target},COMPILE_OPTIONS>,\n>
" CONDITION "$<COMPILE_LANGUAGE:CXX>" TARGET ${target})
endfunction()
