"""Tell the derivation from its asides, which have nothing but some letters in common with it.

A page may show one neuron, recall the chain rule on y = f(u), or list several activations, each
called f. Every such passage is read alone, so that its letters say nothing of another's.
"""
