"""From the tree of an equation's member as it is spelt to the tree of what it means."""
