"""What every source of workers gives: processes on this machine, or a cluster."""

from concurrent.futures import Executor

Hired = tuple[Executor, int]
"""An executor, and how many tasks to keep in its hands."""

TASKS_PER_WORKER = 3
