vole_component(image vole_support)
