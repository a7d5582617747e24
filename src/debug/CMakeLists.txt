vole_component(debug vole_support vole_image)
