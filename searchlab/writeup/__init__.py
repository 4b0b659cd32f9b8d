"""Help with the written half: evidence from the student's own code, and the PDF to hand in."""
