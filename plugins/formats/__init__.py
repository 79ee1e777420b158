"""The files of brokers and of other trackers."""
