find_package(nlohmann_json REQUIRED)
vole_component(rom vole_build nlohmann_json::nlohmann_json)
