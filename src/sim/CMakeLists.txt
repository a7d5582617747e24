vole_component(sim vole_support vole_image vole_svd)
