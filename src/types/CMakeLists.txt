vole_component(types vole_syntax gmp)
