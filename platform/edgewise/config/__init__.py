"""Settings, addresses, and the web server and worker that the apps run in."""
