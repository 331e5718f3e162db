"""All that goes on the network."""
