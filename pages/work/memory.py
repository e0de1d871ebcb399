"""Handing freed memory back to the system."""


def release_unused() -> None:
    """glibc keeps what each thread has freed, and every run has a thread of its own."""
    import pyarrow  # slow to import, and the first page need not wait for it

    pyarrow.system_memory_pool().release_unused()
