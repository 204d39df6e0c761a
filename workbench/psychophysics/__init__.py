"""Methods of psychophysics that do not depend on the stimulus."""
