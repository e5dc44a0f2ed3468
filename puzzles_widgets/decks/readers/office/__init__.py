"""The readers of spreadsheets and of word processors' documents."""
