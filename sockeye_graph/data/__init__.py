"""Examples as numbers: stored on disk, grouped into batches, and packed into Sockeye's source tensor."""
