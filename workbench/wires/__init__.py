"""The wire-object task of Liu and Kersten (1998), its observers and its simulation."""
