"""What each sign does, and the scopes into which a page falls, each with one forward pass."""
