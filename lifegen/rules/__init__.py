"""Rules: their notation, and the topologies that they run on."""
