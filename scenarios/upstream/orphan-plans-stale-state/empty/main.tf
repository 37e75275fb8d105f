# The attic is gone.
