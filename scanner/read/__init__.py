"""From a file's bytes to the likeliest sheets: decoding, vision and interpretation."""
