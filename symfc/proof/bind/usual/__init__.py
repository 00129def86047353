"""The usual network in an author's names, for a page whose own forward pass is missing or broken.

Each name is cast in a role, each use of it is placed in a layer, and the network is built with
the author's activations and loss. The page's definitions are then claims about that network.
"""
