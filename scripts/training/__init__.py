"""Networks, batches and the training loop."""
