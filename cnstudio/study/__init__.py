"""Writing studies: the protocol, enrolment, runs, storage and export."""
