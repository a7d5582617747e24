vole_component(sim vole_debug vole_support vole_image vole_svd)
