"""The window. Qt and pyqtgraph are used here and nowhere else."""

# Before Qt, which reads and keeps the source of each later import. That of pandas takes 27 MB.
import sqlite_utils  # noqa: F401
