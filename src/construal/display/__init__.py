"""Tables for notebooks, terminals and papers. It knows nothing of what they hold."""
