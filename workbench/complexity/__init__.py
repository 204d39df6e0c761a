"""View complexity (Tjan and Legge 1998): how many views an ideal observer needs of each object."""
