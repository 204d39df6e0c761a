"""What every lab is built on."""
