"""The program that a scope's own definitions make: its layers, rules, roles and sizes."""
