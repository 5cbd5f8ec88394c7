"""The one referee: an event in, a new state and effects out. It has no threads, clock or HTTP."""
