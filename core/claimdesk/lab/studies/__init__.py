"""The ablations: measuring what each part of the desk and of the paper's method is worth."""
