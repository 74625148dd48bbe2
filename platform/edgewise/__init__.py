"""The Edgewise web application and its command."""
