"""NLP algorithms that compute exactly and return their working, one module a topic."""
