"""Pictures in: photos, cameras, streams and video files."""
