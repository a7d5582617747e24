vole_component(lower vole_ir vole_types vole_load)
