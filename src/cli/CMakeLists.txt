lope_layer()

add_executable(lope_cli_main main.c)
set_target_properties(lope_cli_main PROPERTIES OUTPUT_NAME lope
                      RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
target_link_libraries(lope_cli_main PRIVATE lope_cli)
lope_embed(lope_cli_main help_text help.txt)

include(pending/pending.cmake)
