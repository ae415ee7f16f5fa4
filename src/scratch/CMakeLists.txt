lope_layer()

# scripts/<name>.blocks becomes `const Bytes script_<name>`.
file(GLOB scripts CONFIGURE_DEPENDS scripts/*.blocks)
foreach(script IN LISTS scripts)
  get_filename_component(name "${script}" NAME_WE)
  lope_embed(lope_scratch script_${name} "${script}")
endforeach()
