import host_tools  # noqa: F401 (it lets CPython import the firmware)
