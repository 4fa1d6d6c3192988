"""The experiments of Bellet, Habrard and Sebban (2012), rerun."""
