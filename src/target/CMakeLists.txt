find_package(nlohmann_json REQUIRED)
vole_component(target vole_support nlohmann_json::nlohmann_json)
