"""The experiments of Bellet, Habrard and Sebban (2012) and of Sebban's slides (2014), on their data or any other."""
