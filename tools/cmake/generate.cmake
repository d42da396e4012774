# Where generated code comes from: amrcc, or a folder that it has filled on another machine.
set(AMR_COMPILER "" CACHE FILEPATH "A ready-made amrcc of this version, or OFF to take its output from AMR_GENERATED")
set(AMR_GENERATED "" CACHE PATH "The folder that the target amr_generate fills, for a build with AMR_COMPILER=OFF")

function(_amr_import_compiler path)
  if(NOT path OR TARGET amrcc::amrcc)
    return()
  elseif(NOT EXISTS "${path}" OR IS_DIRECTORY "${path}")
    message(FATAL_ERROR "There is no amrcc at '${path}'. Set AMR_COMPILER to that program's path, or to OFF")
  endif()
  add_executable(amrcc::amrcc IMPORTED GLOBAL)
  set_target_properties(amrcc::amrcc PROPERTIES IMPORTED_LOCATION "${path}")
endfunction()

# Adds the rule that makes GENERATED.hpp and its siblings, and lists them in `result`. FOLDER is the kernel file's, as
# seen from the target's, and NAME is what the user called the file.
function(_amr_generate result)
  cmake_parse_arguments(PARSE_ARGV 1 the "" "TARGET;SOURCE;NAME;FOLDER;GENERATED;FLAGS_FILE;CUDA" "FLAGS")
  set(outputs "${the_GENERATED}.hpp" "${the_GENERATED}.cpp")
  set(device cpu)
  set(for_device "")
  if(the_CUDA)
    list(APPEND outputs "${the_GENERATED}.cu" "${the_GENERATED}.flags")
    set(device cuda)
    set(for_device --cuda)
  endif()
  set(${result} ${outputs} PARENT_SCOPE)

  cmake_path(GET the_GENERATED PARENT_PATH folder)
  string(JOIN "" variant ${the_FLAGS})
  foreach(each cpu cuda)
    cmake_path(SET saved_${each} NORMALIZE "${AMR_GENERATED}/${the_TARGET}/${each}${variant}/${the_FOLDER}")
  endforeach()
  set(amrcc amrcc::amrcc "${the_SOURCE}" --flags-from "${the_FLAGS_FILE}" ${the_FLAGS})
  if(TARGET amrcc::amrcc)
    set(how COMMAND ${amrcc} ${for_device} --output "${folder}" --depfile "${the_GENERATED}.d"
            DEPENDS amrcc::amrcc "$<TARGET_FILE:amrcc::amrcc>" COMMENT "Running amrcc on ${the_NAME}")
  elseif(AMR_GENERATED)
    set(how COMMAND "${CMAKE_COMMAND}" "-Dsource=${the_SOURCE}" "-Dsaved=${saved_${device}}" "-Dgenerated=${the_GENERATED}"
                    "-Dflags_file=${the_FLAGS_FILE}" -P "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/take_generated.cmake"
            COMMENT "Taking the code that was generated from ${the_NAME}")
  else()
    message(FATAL_ERROR "There is no amrcc to read ${the_NAME}. Set AMR_COMPILER to one, or AMR_GENERATED to the folder "
                        "that the target amr_generate has filled on a machine that has one")
  endif()
  add_custom_command(OUTPUT ${outputs} ${how} DEPENDS "${the_SOURCE}" "${the_FLAGS_FILE}" DEPFILE "${the_GENERATED}.d" VERBATIM)

  if(TARGET amrcc::amrcc AND AMR_GENERATED)
    # For both devices, since the other machine may differ in that.
    string(MD5 key "${the_SOURCE}")
    add_custom_target(${the_TARGET}_amr_generate_${key}
      COMMAND ${amrcc} --output "${saved_cpu}" COMMAND ${amrcc} --cuda --output "${saved_cuda}"
      COMMENT "Saving the code that is generated from ${the_NAME}" VERBATIM)
    if(NOT TARGET amr_generate)
      add_custom_target(amr_generate)
    endif()
    add_dependencies(amr_generate ${the_TARGET}_amr_generate_${key})
  endif()
endfunction()
