"""The Check_square paper (Cheema, Hakimov and Ewerth, CLEF 2020), with its ablations."""
