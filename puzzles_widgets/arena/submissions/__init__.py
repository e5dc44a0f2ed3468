"""From what a class hands in to one program for each student."""
