"""Follow a table through a video: the camera, what lay there before, and which throw this is."""
