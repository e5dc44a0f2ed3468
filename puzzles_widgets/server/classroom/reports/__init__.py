"""The teacher's live page and the CSV. Workers make them, so no pupil waits."""
