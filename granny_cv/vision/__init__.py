"""From a picture to a reading: arrays in, pieces out."""
