# Debian's mingw-w64 GCC ignores -fuse-ld=lld, so Clang drives the link, with the libraries of that GCC.
execute_process(COMMAND "${CMAKE_CXX_COMPILER}" -print-libgcc-file-name
  OUTPUT_VARIABLE libgcc OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
get_filename_component(gcc_libraries "${libgcc}" DIRECTORY)
set(CMAKE_CXX_LINK_EXECUTABLE "clang++-19 --target=x86_64-w64-mingw32 -fuse-ld=lld -static -pthread \
-L${gcc_libraries} <LINK_FLAGS> <OBJECTS> -o <TARGET> <LINK_LIBRARIES>")
