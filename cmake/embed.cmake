# lope_embed(TARGET NAME FILE) compiles FILE into TARGET as `const Bytes NAME`, followed by a NUL
# that its size does not count, so that a text file is a C string too. FILE may be generated.

if(CMAKE_SCRIPT_MODE_FILE)
  file(READ "${FILE}" hex HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
  file(WRITE "${OUTPUT}" "#include \"base/buffer.h\"\n"
       "static const uint8_t data[] = {${bytes}0};\n"
       "const Bytes ${NAME} = {data, sizeof data - 1};\n")
  return()
endif()

function(lope_embed target name file)
  get_filename_component(file "${file}" ABSOLUTE)
  set(output "${CMAKE_CURRENT_BINARY_DIR}/${name}.c")
  add_custom_command(
    OUTPUT "${output}"
    COMMAND ${CMAKE_COMMAND} -DNAME=${name} "-DFILE=${file}" "-DOUTPUT=${output}"
            -P "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
    DEPENDS "${file}" "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
    VERBATIM)
  target_sources(${target} PRIVATE "${output}")
endfunction()
