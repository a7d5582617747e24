vole_component(flash vole_target)
