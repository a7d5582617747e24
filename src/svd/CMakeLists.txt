find_package(pugixml REQUIRED)
vole_component(svd vole_support pugixml::pugixml)
