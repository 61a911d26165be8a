# Gives each dependency one name, however it is obtained.
find_package(Threads REQUIRED)
find_package(CLI11 CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
find_package(fmt CONFIG REQUIRED)
find_package(tinyxml2 CONFIG REQUIRED)
find_package(tomlplusplus CONFIG REQUIRED)
add_library(cudagen::fmt ALIAS fmt::fmt)
add_library(cudagen::tinyxml2 ALIAS tinyxml2::tinyxml2)
add_library(cudagen::toml ALIAS tomlplusplus::tomlplusplus)

if(CUDAGEN_TESTS)
  find_package(GTest CONFIG REQUIRED)
endif()
