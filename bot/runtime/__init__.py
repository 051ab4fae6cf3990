"""Process-level services: clock, task scheduler, logging and configuration checks."""
