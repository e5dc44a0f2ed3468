"""What a tournament or a grading comes to: standings, marks, tables and replays."""
