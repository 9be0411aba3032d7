"""Writing studies: the protocol, enrolment, runs, custody and export."""
