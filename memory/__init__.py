"""What a person said, kept encrypted and with identifiers swapped out."""
