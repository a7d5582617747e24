vole_component(compile vole_lower vole_passes)
