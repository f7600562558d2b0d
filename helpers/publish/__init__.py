"""Two released ways in to `mc_tutorial`. A student's zip leaves them out."""
