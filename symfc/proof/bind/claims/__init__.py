"""A claim tied to a program: the layers to try it at, and what each of its names stands for."""
