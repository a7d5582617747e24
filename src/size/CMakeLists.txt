vole_component(size vole_image)
