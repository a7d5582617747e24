find_package(tomlplusplus REQUIRED)
vole_component(image vole_support tomlplusplus::tomlplusplus)
