"""Jobs, their progress and results, and the corrections people make."""
