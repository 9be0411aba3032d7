"""The corpora that a user builds, keeps, shares and browses."""
