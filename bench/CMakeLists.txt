# Targets of bench/.
