vole_component(passes vole_analysis)
