"""Which of those places contradict each other."""
