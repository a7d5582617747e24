find_package(ICU REQUIRED COMPONENTS uc)
vole_component(syntax vole_support ICU::uc)
