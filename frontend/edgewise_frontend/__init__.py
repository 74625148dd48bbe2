"""Templates, styles and scripts of the Edgewise pages."""
