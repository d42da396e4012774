# amr_add_kernels(<target> [PORTABLE] [FUSE_MULTIPLY_ADD] [CHECKED] [COMPACT] [EDGES <cells>,...] <file>...)
#
# Runs amrcc on each file, adds the generated code to the target, and links the runtime.
include_guard(GLOBAL)
cmake_policy(PUSH)
cmake_policy(VERSION 3.25)

include("${CMAKE_CURRENT_LIST_DIR}/cuda.cmake")

option(AMR_PORTABLE "Compile kernels for any CPU of this family, not only for this machine's" OFF)
option(AMR_CHECKED "Make kernels catch reads beyond their reach, and the first NaN written" OFF)
option(AMR_COMPACT "Give each kernel one loop for all sizes of block, which builds faster and runs slower" OFF)

# Makes a source C++ with exact arithmetic and the given flags, which come after the target's own and so win. Its path
# may hold $<CONFIG>. The user's warnings are left to the header, which holds the same code.
function(_amr_set_source_options target path)
  # These checks keep accessors from folding away, and a sanitized file then takes minutes to compile. Every load and
  # store is still checked by AddressSanitizer.
  set(options -fno-fast-math -w -Wno-psabi -fno-sanitize=null,alignment,pointer-overflow,object-size,vptr
              -fno-sanitize-address-use-after-scope ${ARGN})
  get_property(multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  set(configs any)
  if(multi_config)
    set(configs ${CMAKE_CONFIGURATION_TYPES})
  endif()
  foreach(config IN LISTS configs)
    string(REPLACE "$<CONFIG>" "${config}" source "${path}")
    set_source_files_properties("${source}" TARGET_DIRECTORY ${target} PROPERTIES
      LANGUAGE CXX COMPILE_OPTIONS "${options}" SKIP_UNITY_BUILD_INCLUSION ON SKIP_PRECOMPILE_HEADERS ON)
    if(path MATCHES "[.](amr[.](cpp|cu)|ii)$")
      set_source_files_properties("${source}" TARGET_DIRECTORY ${target} PROPERTIES GENERATED ON)
    endif()
  endforeach()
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

function(amr_add_kernels target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "PORTABLE;FUSE_MULTIPLY_ADD;CHECKED;COMPACT" "EDGES" "")
  if(NOT TARGET ${target})
    message(FATAL_ERROR "amr_add_kernels: there is no target named '${target}'")
  endif()
  if(NOT arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "amr_add_kernels: no kernel file was given for '${target}'")
  endif()
  if(AMR_PORTABLE)
    set(arg_PORTABLE ON)
  endif()
  _amr_kernel_options(options ${arg_PORTABLE} ${arg_FUSE_MULTIPLY_ADD})

  get_target_property(target_source_dir ${target} SOURCE_DIR)
  get_target_property(root ${target} BINARY_DIR)
  string(APPEND root "/${target}.amr")
  get_property(multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  if(multi_config)
    string(APPEND root "/$<CONFIG>")
  endif()
  get_target_property(cuda amrcc::runtime AMR_CUDA)
  if(_amr_cpu_only)
    set(cuda OFF)
  endif()

  get_target_property(prepared ${target} AMR_PREPARED)
  if(NOT prepared)
    set_property(TARGET ${target} PROPERTY AMR_PREPARED ON)
    # Not target_link_libraries, which would force its keyword form on the user's own calls.
    set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES amrcc::runtime)
    set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES amrcc::runtime)
    target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${root}>")
    _amr_write_flags(${target} "${root}/flags.txt")
  endif()

  foreach(file IN LISTS arg_UNPARSED_ARGUMENTS)
    cmake_path(ABSOLUTE_PATH file NORMALIZE OUTPUT_VARIABLE source)
    cmake_path(GET source STEM LAST_ONLY stem)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(RELATIVE_PATH folder BASE_DIRECTORY "${target_source_dir}")
    # Files of one name in two folders are told apart as "folder/name.amr.hpp".
    string(REPLACE ".." "__" folder "${folder}")
    if(folder STREQUAL ".")
      set(folder "${root}")
    else()
      set(folder "${root}/${folder}")
      target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${folder}>")
    endif()

    set(generated "${folder}/${stem}.amr")
    set(outputs "${generated}.hpp" "${generated}.cpp")
    set(flags "")
    if(arg_CHECKED OR AMR_CHECKED)
      list(APPEND flags --checked)
    endif()
    if(arg_COMPACT OR AMR_COMPACT)
      list(APPEND flags --compact)
    elseif(arg_EDGES)
      list(APPEND flags --edges=${arg_EDGES})
    endif()
    if(cuda)
      list(APPEND outputs "${generated}.cu" "${generated}.flags")
      list(APPEND flags --cuda)
    endif()
    add_custom_command(OUTPUT ${outputs}
      COMMAND amrcc::amrcc "${source}" --output "${folder}" --depfile "${generated}.d"
              --flags-from "${root}/flags.txt" ${flags}
      DEPENDS "${source}" "${root}/flags.txt" amrcc::amrcc "$<TARGET_FILE:amrcc::amrcc>"
      DEPFILE "${generated}.d"
      COMMENT "Running amrcc on ${file}"
      VERBATIM)
    target_sources(${target} PRIVATE "${generated}.cpp")
    _amr_set_source_options(${target} "${generated}.cpp" ${options})
    if(cuda)
      _amr_add_cuda_source(${target} "${generated}.cu" "${generated}.cu.ii" ${arg_FUSE_MULTIPLY_ADD} made
        -Xcompiler "@${stem}.amr.flags")
      list(APPEND outputs ${made})
    endif()

    # A rule belongs to the folder that declares it, so a target of another folder must wait for one of this.
    if(NOT target_source_dir STREQUAL CMAKE_CURRENT_SOURCE_DIR)
      string(MD5 key "${source}")
      add_custom_target(${target}_amr_${key} DEPENDS ${outputs})
      add_dependencies(${target} ${target}_amr_${key})
    endif()
  endforeach()
endfunction()

cmake_policy(POP)
