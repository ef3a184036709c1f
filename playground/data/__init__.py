"""Where the points come from: generators, files and drawing."""
