"""Holds the presets against published measurements, and fits their open constants."""
