"""The pages: server-drawn HTML and SVG over the use cases."""
