# A script that writes the bytes of the file FONT into the C++ source OUTPUT, so that programs need no font at run time.
file(READ "${FONT}" bytes HEX)
string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
file(WRITE "${OUTPUT}" "#include <string_view>
namespace amr::detail::picture {
std::string_view font_file() {
  static constexpr char bytes[] = \"${bytes}\";
  return {bytes, sizeof bytes - 1};
}
}
")
